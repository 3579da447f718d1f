scg_library(metalab scg_derived)
scg_program(scg-metalab scg_metalab)
