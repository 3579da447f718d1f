-- Practice against house avatars, which counts for nothing. The gateway writes this, and keeps each
-- account's newest 20.

CREATE TABLE practice (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id integer NOT NULL REFERENCES account,
    lab_id integer NOT NULL,
    lab_version integer NOT NULL,
    against text,                           -- the house avatar's name; null for random play
    opponent text NOT NULL REFERENCES blob, -- its source
    family text NOT NULL,
    given text NOT NULL, -- canonical JSON
    seed bigint NOT NULL,
    game integer NOT NULL, -- a GameKind of the bus
    proposes boolean NOT NULL,
    cut integer NOT NULL,
    step integer NOT NULL DEFAULT 0, -- how often a referee has played it on
    state bytea,                     -- a referee's, with its secrets; null once it is over
    shown text NOT NULL DEFAULT '{"prompts":[],"games":[]}', -- what the player sees
    FOREIGN KEY (lab_id, lab_version) REFERENCES lab_version
);
CREATE INDEX ON practice (account_id, id);

CREATE FUNCTION was_practised_with(wanted text, reader integer) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM practice
                   WHERE account_id = reader AND strpos(shown, '{"$value":"' || wanted || '"}') > 0)
$$;
