-- Whether stored programs can be played. The runner writes this one row as it starts.
CREATE TABLE runner_status (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    problem text -- why bubblewrap does not work; null if it does
);
