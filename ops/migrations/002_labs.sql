-- Accounts, labs and their scholars. The gateway writes these.

CREATE TABLE account (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    role text NOT NULL CHECK (role IN ('admin', 'owner', 'scholar')),
    full_name text, -- any text, as a roster has it; for the owners of the user's labs
    email text,
    listed_by integer REFERENCES account, -- whose roster made the account
    password text,          -- Argon2id; null until the user sets one
    invitation text UNIQUE, -- the hash of a code that lets its bearer set the password, once
    invited_by integer REFERENCES account,
    invited_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX ON account (lower(name));
CREATE INDEX ON account (lower(email));
CREATE INDEX ON account (full_name);

-- Account 1. The token in the setting admin_token_file is its.
INSERT INTO account (name, role) VALUES ('admin', 'admin');

CREATE TABLE lab (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    version integer NOT NULL,
    epoch integer NOT NULL DEFAULT 1, -- that version's
    owner_id integer NOT NULL DEFAULT 1 REFERENCES account,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE lab_version (
    lab_id integer NOT NULL REFERENCES lab,
    version integer NOT NULL,
    epoch integer NOT NULL DEFAULT 1, -- counts the changes of meaning
    bundle text NOT NULL REFERENCES blob, -- what a referee needs
    readme text NOT NULL,
    settings jsonb NOT NULL, -- scg_lab_settings_json
    families jsonb NOT NULL, -- scg_lab_families_json
    pushed_at timestamptz NOT NULL DEFAULT now(),
    files text NOT NULL REFERENCES blob, -- {PATH: TEXT}: all that was pushed, private files too
    imports jsonb NOT NULL,              -- {NAME: VERSION}
    meaning text NOT NULL,               -- a hash, equal for versions that judge every game alike
    PRIMARY KEY (lab_id, version)
);

CREATE VIEW current_lab AS
SELECT lab.id, lab.name, lab.version, v.bundle, v.readme, v.settings, v.families, v.pushed_at,
       v.files, v.imports, v.meaning, lab.epoch, lab.owner_id
FROM lab JOIN lab_version v ON v.lab_id = lab.id AND v.version = lab.version;

-- Those who joined a lab, or are on its roster. Its owner needs no row.
CREATE TABLE member (
    lab_id integer NOT NULL REFERENCES lab,
    account_id integer NOT NULL REFERENCES account,
    joined_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (lab_id, account_id)
);

CREATE TABLE scholar (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lab_id integer NOT NULL REFERENCES lab,
    name text NOT NULL,
    version integer NOT NULL,
    account_id integer NOT NULL DEFAULT 1 REFERENCES account,
    -- That version's. It does not change while the scholar is in a tournament that has not ended.
    kind text NOT NULL DEFAULT 'hosted' CHECK (kind IN ('hosted', 'stored', 'remote', 'person')),
    private boolean NOT NULL DEFAULT false, -- from the owner's avatars/private
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (lab_id, name)
);
CREATE INDEX ON scholar (account_id, lab_id);

CREATE TABLE avatar_version (
    scholar_id integer NOT NULL REFERENCES scholar,
    version integer NOT NULL,
    kind text NOT NULL DEFAULT 'hosted',
    -- Hosted: its Lua. Stored: {"command": [WORD], "files": {PATH: TEXT}}. Otherwise null.
    source text REFERENCES blob,
    pushed_at timestamptz NOT NULL DEFAULT now(), -- the instant of receipt
    PRIMARY KEY (scholar_id, version)
);

CREATE TABLE token (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    hash text NOT NULL UNIQUE,
    account_id integer NOT NULL REFERENCES account,
    scholar_id integer REFERENCES scholar, -- if it may only play as this avatar
    name text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON token (account_id, id);

-- Who sent a large value, and so may read it and refer to it.
CREATE TABLE upload (
    hash text COLLATE "C" NOT NULL REFERENCES blob,
    account_id integer NOT NULL REFERENCES account,
    PRIMARY KEY (hash, account_id)
);

-- What people call a value and its nodes. It is for display, and no part of a claim's identity.
CREATE TABLE label (
    lab_id integer NOT NULL REFERENCES lab,
    hash text COLLATE "C" NOT NULL, -- of the value's canonical text, however short that is
    name text NOT NULL,
    nodes text, -- a JSON array of names, by number
    PRIMARY KEY (lab_id, hash)
);
