scg_library(strength scg_derived)
scg_program(scg-strength scg_strength)
