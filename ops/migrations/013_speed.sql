-- PL/pgSQL keeps a function's plan, where SQL makes it again in each statement that calls it.
CREATE OR REPLACE FUNCTION play_time() RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT least(statement_timestamp(), beat_at + interval '0.5 seconds') - lost
            FROM play_clock);
END
$$;

-- Runners look for work whenever any prompt is stored.
CREATE INDEX ON scholar (id) WHERE kind = 'stored';
