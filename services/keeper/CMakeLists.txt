scg_may_use(scg_bridge)
scg_program(scg-keeper scg_bridge)
