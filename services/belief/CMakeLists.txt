scg_library(belief scg_derived)
scg_program(scg-belief scg_belief)
