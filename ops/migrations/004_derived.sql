-- What follows from the games. All of it can be rebuilt from them.

-- The strength service writes this. A scholar with no row has not played.
CREATE TABLE standing (
    scholar_id integer PRIMARY KEY,
    lab_id integer NOT NULL,
    strength float8 NOT NULL,
    payoff float8 NOT NULL,
    encounters bigint NOT NULL,
    passed bigint NOT NULL, -- encounters played without a fault
    faults bigint NOT NULL,
    forfeits bigint NOT NULL,
    circle integer NOT NULL -- scholars of different circles are linked by no games
);
CREATE INDEX ON standing (lab_id);

-- The belief service writes this. A claim with no row has not been played, and is open.
CREATE TABLE belief (
    claim_id uuid PRIMARY KEY,
    lab_id integer NOT NULL,
    belief float8,
    status text NOT NULL CHECK (status IN (
        'open', 'disputed', 'believed-true', 'believed-false', 'proved-true', 'proved-false')),
    games bigint NOT NULL,
    evidence_for bigint NOT NULL, -- pieces that are not retired
    evidence_against bigint NOT NULL,
    proof_game bigint
);
CREATE INDEX ON belief (lab_id);

-- The meta-lab service writes this.
CREATE TABLE pair (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    metalab_id integer NOT NULL,
    reduction text NOT NULL,
    source_id uuid NOT NULL,
    target_id uuid, -- null if the image failed
    status text NOT NULL CHECK (status IN ('consistent', 'conflict', 'refuted', 'pending', 'failed')),
    error text,
    UNIQUE (metalab_id, reduction, source_id)
);
