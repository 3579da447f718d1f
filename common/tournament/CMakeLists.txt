scg_library(tournament scg_base scg_rating)
