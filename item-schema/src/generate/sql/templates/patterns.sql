-- Runs the automaton of a pattern, in time linear in the word. A state is a row: its kind, and then the states that
-- follow it. Kind -1 always passes, -2 passes at the start and -3 at the end. Any other kind is the index of the
-- character class that the state consumes. State 0 is a match. A class is a row: whether it is negated, and then the
-- ends of its ranges.
CREATE OR REPLACE FUNCTION ${schema}items_automaton_matches(word text, automaton jsonb) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    states jsonb[] := ARRAY(SELECT jsonb_array_elements(automaton -> 'states'));
    classes jsonb[] := ARRAY(SELECT jsonb_array_elements(automaton -> 'classes'));
    first_state integer := automaton -> 'first';
    -- For each state, the last place in the word at which it was reached.
    reached integer[] := array_fill(0, ARRAY[cardinality(states)]);
    place integer := 0;
    waiting integer[];
    following integer[] := '{}';
    pending integer;
    letter text;
    state integer;
    kind integer;
    passes boolean;
BEGIN
    FOREACH letter IN ARRAY string_to_array(word, NULL) || NULL::text LOOP
        place := place + 1;
        waiting := following || first_state;
        pending := cardinality(waiting);
        following := '{}';
        WHILE pending > 0 LOOP
            state := waiting[pending] + 1;
            pending := pending - 1;
            IF state = 1 THEN
                RETURN true;
            END IF;
            CONTINUE WHEN reached[state] = place;
            reached[state] := place;
            kind := states[state] -> 0;
            IF kind >= 0 THEN
                passes := false;
                FOR i IN 1 .. jsonb_array_length(classes[kind + 1]) - 1 BY 2 LOOP
                    passes := ascii(letter) BETWEEN (classes[kind + 1] -> i)::integer AND (classes[kind + 1] -> (i + 1))::integer;
                    EXIT WHEN passes;
                END LOOP;
                IF passes <> (classes[kind + 1] -> 0 = '1') THEN
                    following := array_append(following, (states[state] -> 1)::integer);
                END IF;
            ELSIF kind = -1 OR kind = -2 AND place = 1 OR kind = -3 AND letter IS NULL THEN
                FOR i IN 1 .. jsonb_array_length(states[state]) - 1 LOOP
                    pending := pending + 1;
                    waiting[pending] := states[state] -> i;
                END LOOP;
            END IF;
        END LOOP;
    END LOOP;
    RETURN false;
END
$$;

-- Whether a pattern matches. One that PostgreSQL would be slow to compile is given as its automaton.
CREATE OR REPLACE FUNCTION ${schema}items_matches(word text, pattern text) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
BEGIN
    IF starts_with(pattern COLLATE "C", '{') THEN
        RETURN ${body_schema}items_automaton_matches(word, pattern::jsonb);
    END IF;
    RETURN word COLLATE "C" ~ pattern;
END
$$;
