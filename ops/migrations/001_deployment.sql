-- What every service shares.

-- One row. Its id keeps two deployments apart in one Redis.
CREATE TABLE deployment (id uuid PRIMARY KEY DEFAULT gen_random_uuid());
INSERT INTO deployment DEFAULT VALUES;

-- Each running service keeps its own row fresh, and finds the others here.
CREATE UNLOGGED TABLE service (
    id uuid PRIMARY KEY,
    kind text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    hints text NOT NULL, -- the address of its PUB socket
    bus text,            -- a matcher's address for workers and services
    seen_at timestamptz NOT NULL
);

CREATE VIEW live_service AS SELECT * FROM service WHERE seen_at > now() - interval '5 seconds';

-- Text named by its hash: labs' bundles, avatars' source, large values. A row never changes, so
-- both gateways and matchers may add one.
CREATE TABLE blob (
    hash text COLLATE "C" PRIMARY KEY,
    body text NOT NULL
);
