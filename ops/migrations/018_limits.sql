-- What each user may use, what they have used, and who has run into a limit.

-- Each service adds what it has refused in the last second, and deletes what is five minutes old.
CREATE UNLOGGED TABLE limit_reached (
    who text NOT NULL, -- an account's name, or a visitor's address
    name text NOT NULL,
    times bigint NOT NULL,
    noted_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON limit_reached (noted_at);

-- The settings under [quotas], which matchers copy here. The administrator has no quota.
CREATE TABLE quota (
    role text PRIMARY KEY,
    storage_mb bigint,
    compute_seconds bigint
);
INSERT INTO quota (role) VALUES ('scholar'), ('owner');

-- Gateways add what they store, and matchers what is played. What an account's scholars use in
-- another's tournaments is counted apart, so that nobody can spend a quota that is not theirs.
CREATE TABLE usage (
    account_id integer NOT NULL,
    starter_id integer NOT NULL, -- who started those tournaments; otherwise the account itself
    stored_bytes bigint NOT NULL,
    compute_us bigint NOT NULL, -- of referees' slots, on that day
    day date NOT NULL DEFAULT (now() AT TIME ZONE 'UTC')::date,
    PRIMARY KEY (account_id, starter_id)
) WITH (fillfactor = 50);

CREATE FUNCTION charge(account integer, starter integer, bytes bigint, microseconds bigint)
RETURNS void LANGUAGE sql AS $$
    INSERT INTO usage AS u VALUES (account, starter, bytes, microseconds)
    ON CONFLICT (account_id, starter_id) DO UPDATE
    SET stored_bytes = u.stored_bytes + bytes, day = excluded.day,
        compute_us = CASE u.day WHEN excluded.day THEN u.compute_us ELSE 0 END + microseconds
$$;

CREATE VIEW full_quota AS
SELECT account_id, starter_id, a.name AS who, kind.resource, kind.what, kind.remedy
FROM usage u JOIN account a ON a.id = account_id JOIN quota q USING (role),
LATERAL (VALUES
    ('storage', stored_bytes >= storage_mb << 20,
     format('%s has stored %s MB, and the quota is %s', a.name, stored_bytes >> 20, storage_mb),
     format('the administrator can raise %s_storage_mb under [quotas]', role)),
    ('compute', day = (now() AT TIME ZONE 'UTC')::date AND compute_us / 1000000 >= compute_seconds,
     format('%s has used referees for %s seconds today, and the quota is %s', a.name,
            compute_us / 1000000, compute_seconds),
     format('it starts afresh at midnight UTC, or the administrator can raise %s_compute_seconds '
            'under [quotas]', role)))
    kind (resource, is_full, what, remedy)
WHERE is_full;

-- A job that names no account is charged to the owner of its lab.
CREATE INDEX ON lab_version (bundle);
