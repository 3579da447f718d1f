-- Labs and their scholars. The gateway writes these.

CREATE TABLE lab (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    version integer NOT NULL,
    epoch integer NOT NULL DEFAULT 1, -- that version's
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
       v.files, v.imports, v.meaning
FROM lab JOIN lab_version v ON v.lab_id = lab.id AND v.version = lab.version;

CREATE TABLE scholar (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lab_id integer NOT NULL REFERENCES lab,
    name text NOT NULL,
    version integer NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (lab_id, name)
);

CREATE TABLE avatar_version (
    scholar_id integer NOT NULL REFERENCES scholar,
    version integer NOT NULL,
    source text NOT NULL REFERENCES blob,
    pushed_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (scholar_id, version)
);

-- What people call a value and its nodes. It is for display, and no part of a claim's identity.
CREATE TABLE label (
    lab_id integer NOT NULL REFERENCES lab,
    hash text COLLATE "C" NOT NULL, -- of the value's canonical text, however short that is
    name text NOT NULL,
    nodes text, -- a JSON array of names, by number
    PRIMARY KEY (lab_id, hash)
);
