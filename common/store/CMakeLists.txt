scg_library(store scg_base PkgConfig::pq)
scg_share(ops/migrations migrations)
