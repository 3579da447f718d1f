std = "lua54"
read_globals = { "scg" }
max_line_length = 100
