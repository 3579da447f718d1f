-- What the web app keeps.

-- The figure that a user designed for their profile: part -> choice. Null until they do.
ALTER TABLE account ADD COLUMN persona jsonb;

-- A code that signs a browser in, once.
CREATE TABLE sign_in_link (
    hash text PRIMARY KEY,
    account_id integer NOT NULL REFERENCES account,
    -- Revoking the token that asked for a link revokes the link. Null for admin_token_file's.
    token_id integer REFERENCES token ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);
