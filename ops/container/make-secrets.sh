#!/bin/sh
# Makes the secrets that are missing from /secrets. Each appears whole or not at all.
set -eu
umask 077
cd /secrets
for name in postgres.password redis.password admin.token; do
    [ ! -e "$name" ] || continue
    od -A n -t x1 -N 32 /dev/urandom | tr -d ' \n' >draft
    mv draft "$name"
done
printf 'requirepass %s\nsave ""\n' "$(cat redis.password)" >draft
mv draft redis.conf
