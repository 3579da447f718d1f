-- Who may join the bus, and who refereed what.

-- One row, made by the first service to start: the CURVE keys, in Z85, that all services share.
CREATE TABLE bus_key (
    single boolean PRIMARY KEY DEFAULT true CHECK (single),
    public_key text NOT NULL,
    secret_key text NOT NULL
);

ALTER TABLE service
    ADD curve boolean NOT NULL DEFAULT false, -- those that differ in this do not dial each other
    ADD monitor text,
    ADD trouble text; -- what has failed in the last few seconds
CREATE OR REPLACE VIEW live_service AS
SELECT * FROM service WHERE seen_at > now() - interval '5 seconds';

-- Gateways add and revoke keys. Matchers add the shared ones, of [bus] worker_key_file.
CREATE TABLE worker_key (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    public_key text NOT NULL UNIQUE,
    shared boolean NOT NULL DEFAULT false, -- by the deployment's own referees
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);
CREATE UNIQUE INDEX ON worker_key (name) WHERE revoked_at IS NULL;

ALTER TABLE worker
    ADD key_id integer, -- null on a bus without CURVE
    ADD referee_id integer,
    ADD monitor text,
    ADD busy integer NOT NULL DEFAULT 0; -- jobs in hand, from the matcher that heard it last
CREATE OR REPLACE VIEW live_worker AS
SELECT * FROM worker WHERE seen_at > now() - interval '5 seconds';

-- One who answers for games, and has one voice in a dispute. All who use a key that is not shared
-- are one referee; otherwise each run of a worker is. Matchers write it, and gateways reinstate.
CREATE TABLE referee (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    identity text NOT NULL UNIQUE, -- "key KEY_ID", or "run KEY_ID WORKER"
    key_id integer,
    name text NOT NULL, -- the key's, or HOST:PID
    set_aside_at timestamptz
);
CREATE INDEX ON referee (id) WHERE set_aside_at IS NOT NULL;

ALTER TABLE game ADD referee_id integer; -- null where no worker could finish it

-- A match that came out otherwise when it was replayed. Matchers write it.
CREATE TABLE dispute (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    match_id bigint NOT NULL,
    referee_id integer NOT NULL,
    challenger_id integer NOT NULL,
    at_fault integer, -- one of those two; null where no third referee could tell
    detail text NOT NULL,
    found_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON dispute (at_fault, found_at);
