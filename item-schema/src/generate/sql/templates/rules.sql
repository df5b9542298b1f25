-- Runs the rules. NULL stands for an error, and none is raised. `rounds` is the product of the lengths of the
-- enclosing loops.

-- A module's current `Data`: JSON's null if the list lacks the module, and NULL if its entry cannot be read. `givers`
-- maps each module that it is split off to the last version that still contains it.
CREATE OR REPLACE FUNCTION ${schema}items_rule_module(list jsonb, module text, givers jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    data jsonb := ${body_schema}items_current_data(list, module);
BEGIN
    IF data IS NOT NULL THEN
        RETURN CASE jsonb_typeof(data) WHEN 'object' THEN data - 'schemaVersion' END;
    ELSIF givers = '{}' THEN
        RETURN 'null';
    END IF;
    RETURN CASE WHEN NOT EXISTS (
        SELECT FROM jsonb_array_elements(coalesce(${body_schema}items_upgraded(list, '{}'), list)) AS entry
        WHERE coalesce(${body_schema}items_integer(to_jsonb(${body_schema}items_entry_version(entry)), 1, 2147483647), 1)
            <= (givers -> ${body_schema}items_fold(${body_schema}items_entry_name(entry)))::numeric
    ) THEN jsonb 'null' END;
END
$$;

-- Whether one number, string or boolean is less than another.
CREATE OR REPLACE FUNCTION ${schema}items_rule_less(a jsonb, b jsonb) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
BEGIN
    RETURN CASE jsonb_typeof(a)
        WHEN 'string' THEN (a #>> '{}') COLLATE "C" < (b #>> '{}')
        ELSE nullif(a, 'null') < nullif(b, 'null')
    END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_rule_compute(op text, x numeric, y numeric) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    result numeric := CASE
        WHEN greatest(x, y) > 9223372036854775807 THEN NULL
        WHEN op = 'Add' THEN x + y
        WHEN op = 'Subtract' THEN x - y
        WHEN op = 'Multiply' THEN x * y
        WHEN op = 'Divide' THEN div(x, nullif(y, 0))
        WHEN x <> -9223372036854775808 OR y <> -1 THEN mod(x, nullif(y, 0))
    END;
BEGIN
    RETURN CASE WHEN result BETWEEN -9223372036854775808 AND 9223372036854775807 THEN to_jsonb(result) END;
END
$$;

-- Applies an operation that SQL has no operator for. One that takes one value gets null for `b`.
CREATE OR REPLACE FUNCTION ${schema}items_rule_apply(op text, a jsonb, b jsonb, rounds bigint) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    parts jsonb[];
BEGIN
    IF a = 'null' THEN
        RETURN NULL;
    END IF;
    CASE op
    WHEN 'Size' THEN
        RETURN to_jsonb(jsonb_array_length(CASE jsonb_typeof(a) WHEN 'array' THEN a ELSE jsonb_path_query_array(a, '$.*') END));
    WHEN 'HasElement' THEN
        IF jsonb_array_length(a) * rounds > ${max_rounds} THEN
            RETURN NULL;
        END IF;
        FOR i IN 0 .. jsonb_array_length(a) - 1 LOOP
            IF a -> i = b THEN
                RETURN 'true';
            END IF;
        END LOOP;
        RETURN 'false';
    WHEN 'Element' THEN
        RETURN a -> (CASE WHEN b BETWEEN '0' AND '2147483647' THEN b END)::integer;
    WHEN 'EndsWith' THEN
        RETURN to_jsonb(right(a #>> '{}', length(b #>> '{}')) COLLATE "C" = b #>> '{}');
    WHEN 'Length', 'Contains', 'Matches' THEN
        RETURN CASE
            WHEN length(a #>> '{}') * rounds > ${max_characters} THEN NULL
            WHEN op = 'Length' THEN to_jsonb(length(a #>> '{}'))
            WHEN op = 'Contains' THEN to_jsonb(strpos((a #>> '{}') COLLATE "C", b #>> '{}') > 0)
            ELSE to_jsonb(${body_schema}items_matches(a #>> '{}', b #>> '{}'))
        END;
    WHEN 'Sort', 'Keys', 'IntegerKeys' THEN
        IF jsonb_typeof(a) = 'array' THEN
            parts := ARRAY(SELECT jsonb_array_elements(a));
        ELSE
            parts := ARRAY(SELECT CASE op WHEN 'IntegerKeys' THEN own::jsonb ELSE to_jsonb(own) END FROM jsonb_object_keys(a) AS own);
        END IF;
        RETURN CASE
            WHEN op <> 'Sort' AND cardinality(parts) * rounds > ${max_rounds} THEN NULL
            ELSE to_jsonb(ARRAY(SELECT own FROM unnest(parts) AS own ORDER BY own))
        END;
    END CASE;
END
$$;

-- What a struct or a variant has at a key.
CREATE OR REPLACE FUNCTION ${schema}items_rule_member(value jsonb, key text) RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT coalesce(value -> key, CASE WHEN value <> 'null' THEN jsonb 'null' END)
$$;

CREATE OR REPLACE FUNCTION ${schema}items_rule_list(elements jsonb[]) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
BEGIN
    RETURN CASE WHEN array_position(elements, NULL) IS NULL THEN to_jsonb(elements) END;
END
$$;

-- The values that a caller gives for an occasion, as rules see them. It raises an error if one is missing, unknown or
-- not valid for its type.
CREATE OR REPLACE FUNCTION ${schema}items_rule_context(occasion text, given jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    declared jsonb := jsonb ${occasions} -> occasion;
    key text;
    context jsonb;
    problem text;
BEGIN
    IF declared IS NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = format('rules.toml has no occasion %L', occasion);
    END IF;
    FOR key IN SELECT jsonb_object_keys(${body_schema}items_only(given, 'object')) LOOP
        IF NOT declared -> 'keys' ? key AND key <> 'now' THEN
            RAISE invalid_parameter_value USING MESSAGE = format('on %s: no such value: %L', occasion, key);
        ELSIF declared -> 'ids' ? key THEN
            -- An id is a string in JSON, and a number in a column.
            given := given || jsonb_build_object(key, CASE jsonb_typeof(given -> key)
                WHEN 'array' THEN to_jsonb(ARRAY(SELECT jsonb_array_elements_text(given -> key)))
                ELSE to_jsonb(given ->> key)
            END);
        END IF;
    END LOOP;
${contexts}    problem := ${body_schema}items_data_problem(context);
    IF problem IS NOT NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = format('on %s: %s', occasion, problem);
    END IF;
    RETURN context;
END
$$;

-- The rules that an item with this list fails. `context` is from `items_rule_context`. No rule runs on a value that
-- is not a list, which on an occasion gives one row without a rule.
CREATE OR REPLACE FUNCTION ${schema}items_failed_rules(list jsonb, occasion text, context jsonb)
RETURNS TABLE (rule text, cause text, module text)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1 AS $$
DECLARE
${variables}    data jsonb;
    truth boolean;
BEGIN
    list := coalesce(nullif(list #> '{}', 'null'), '[]');
    IF jsonb_typeof(list) <> 'array' OR ${body_schema}items_is_too_deep(list) THEN
        -- An empty result would let a trade go ahead.
        IF occasion IS NOT NULL THEN
            RETURN QUERY VALUES (NULL::text, text 'unreadable', NULL::text);
        END IF;
        RETURN;
    END IF;
${body}END
$$;

-- The names of the rules that an item with this list breaks, on no occasion.
CREATE OR REPLACE FUNCTION ${schema}items_broken_rules(list jsonb) RETURNS SETOF text
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT rule FROM ${body_schema}items_failed_rules(list, NULL, NULL)
$$;

-- The rules that an item with this list fails on an occasion. `given` is an object of its values, and of `now`.
CREATE OR REPLACE FUNCTION ${schema}items_violations_on(list jsonb, occasion text, given jsonb)
RETURNS TABLE (rule text, cause text, module text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT * FROM ${body_schema}items_failed_rules(list, occasion, ${body_schema}items_rule_context(occasion, given))
$$;

${qualify}