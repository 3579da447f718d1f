-- Externs that workers serve.

-- The offers that the version's externs name after `from`, those of its imports included.
ALTER TABLE lab_version ADD COLUMN needs text[] NOT NULL DEFAULT '{}';

-- What workers answered, as Game.externs on the bus; null if the game asked none.
ALTER TABLE game ADD COLUMN externs text;

-- One row for each offer that a running tournament needs, and that no worker makes.
CREATE VIEW missing_offer AS
SELECT t.id AS tournament_id, t.lab_id, offer
FROM tournament t JOIN lab_version v ON v.lab_id = t.lab_id AND v.version = t.lab_version,
     unnest(v.needs) offer
WHERE t.state = 'running'
  AND NOT EXISTS (SELECT FROM worker
                  WHERE offer = ANY (offers) AND slots > 0
                    AND seen_at > now() - interval '5 seconds');
