-- Labs and their scholars. The gateway writes these.

CREATE TABLE lab (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    version integer NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE lab_version (
    lab_id integer NOT NULL REFERENCES lab,
    version integer NOT NULL,
    bundle text NOT NULL REFERENCES blob,
    readme text NOT NULL,
    settings jsonb NOT NULL, -- scg_lab_settings_json
    families jsonb NOT NULL, -- scg_lab_families_json
    pushed_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (lab_id, version)
);

CREATE VIEW current_lab AS
SELECT lab.id, lab.name, lab.version, v.bundle, v.readme, v.settings, v.families, v.pushed_at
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
