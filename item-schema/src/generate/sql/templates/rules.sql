-- Runs the rules. NULL stands for an error, and none is raised. `rounds` is the product of the lengths of the
-- enclosing loops.

-- A module as rules see it: JSON's null if the list lacks the module, and NULL if its entry cannot be read. `givers`
-- maps each module that it is split off to the last version that still contains it.
CREATE OR REPLACE FUNCTION ${schema}items_rule_module(list jsonb, module text, givers jsonb, layout jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    data jsonb := ${body_schema}items_current_data(list, module);
BEGIN
    IF data IS NOT NULL THEN
        RETURN (${body_schema}items_read_data(layout, ${body_schema}items_only(data, 'object') - 'schemaVersion', true)).meaning;
    ELSIF givers = '{}' THEN
        RETURN 'null';
    END IF;
    RETURN CASE WHEN NOT EXISTS (
        SELECT FROM jsonb_array_elements(coalesce(${body_schema}items_upgraded(list, '{}'), list)) AS entry
        WHERE coalesce(${body_schema}items_entry_version(entry), 1) <= (givers -> ${body_schema}items_fold(${body_schema}items_entry_name(entry)))::numeric
    ) THEN jsonb 'null' END;
END
$$;

-- Applies an operation to two values. An operation on one value gets null for `b`.
CREATE OR REPLACE FUNCTION ${schema}items_rule_apply(op text, a jsonb, b jsonb, rounds bigint) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    word text := CASE jsonb_typeof(a) WHEN 'string' THEN a #>> '{}' END;
    part text := CASE jsonb_typeof(b) WHEN 'string' THEN b #>> '{}' END;
    x numeric := CASE jsonb_typeof(a) WHEN 'number' THEN a::numeric END;
    y numeric := CASE jsonb_typeof(b) WHEN 'number' THEN b::numeric END;
    parts jsonb[];
BEGIN
    IF a = 'null' THEN
        RETURN NULL;
    END IF;
    CASE op
    WHEN 'Less' THEN
        RETURN to_jsonb(coalesce(word COLLATE "C" < part, a < nullif(b, 'null')));
    WHEN 'Entry' THEN
        RETURN a -> part;
    WHEN 'HasKey' THEN
        RETURN to_jsonb(a ? part);
    WHEN 'Element' THEN
        RETURN a -> (CASE WHEN y BETWEEN 0 AND 2147483647 THEN y END)::integer;
    WHEN 'Digits' THEN
        RETURN to_jsonb(x::text);
    WHEN 'StartsWith' THEN
        RETURN to_jsonb(starts_with(word COLLATE "C", part));
    WHEN 'IsUnder' THEN
        RETURN to_jsonb(starts_with((word || '.') COLLATE "C", part || '.'));
    WHEN 'EndsWith' THEN
        RETURN to_jsonb(right(word, length(part)) COLLATE "C" = part);
    WHEN 'Length', 'Contains', 'Matches' THEN
        RETURN CASE
            WHEN length(word) * rounds > ${max_characters} THEN NULL
            WHEN op = 'Length' THEN to_jsonb(length(word))
            WHEN op = 'Contains' THEN to_jsonb(strpos(word COLLATE "C", part) > 0)
            ELSE to_jsonb(${body_schema}items_matches(word, part))
        END;
    WHEN 'Size' THEN
        RETURN to_jsonb(jsonb_array_length(CASE jsonb_typeof(a) WHEN 'array' THEN a ELSE jsonb_path_query_array(a, '$.*') END));
    WHEN 'Sort', 'Keys', 'IntegerKeys', 'HasElement' THEN
        IF jsonb_typeof(a) = 'array' THEN
            parts := ARRAY(SELECT jsonb_array_elements(a));
        ELSE
            parts := ARRAY(SELECT CASE op WHEN 'IntegerKeys' THEN own::jsonb ELSE to_jsonb(own) END FROM jsonb_object_keys(a) AS own);
        END IF;
        RETURN CASE
            WHEN op <> 'Sort' AND cardinality(parts) * rounds > ${max_rounds} THEN NULL
            WHEN op = 'HasElement' THEN to_jsonb(b = ANY (parts))
            ELSE to_jsonb(ARRAY(SELECT own FROM unnest(parts) AS own ORDER BY own))
        END;
    ELSE
        IF greatest(x, y) > 9223372036854775807 OR op = 'Remainder' AND x = -9223372036854775808 AND y = -1 THEN
            RETURN NULL;
        END IF;
        x := CASE op
            WHEN 'Add' THEN x + y
            WHEN 'Subtract' THEN x - y
            WHEN 'Multiply' THEN x * y
            WHEN 'Divide' THEN div(x, nullif(y, 0))
            ELSE mod(x, nullif(y, 0))
        END;
        RETURN CASE WHEN x BETWEEN -9223372036854775808 AND 9223372036854775807 THEN to_jsonb(x) END;
    END CASE;
END
$$;

-- What a struct or a variant has at a key.
CREATE OR REPLACE FUNCTION ${schema}items_rule_member(value jsonb, key text) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
BEGIN
    RETURN coalesce(value -> key, CASE WHEN value <> 'null' THEN jsonb 'null' END);
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_rule_list(elements jsonb[]) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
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
    context record;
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
    context := ${body_schema}items_read_data(declared -> 'layout', given, true);
    IF context.problem IS NOT NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = format('on %s: %s', occasion, context.problem);
    END IF;
    RETURN context.meaning;
END
$$;

-- The rules that an item with this list fails. `context` is from `items_rule_context`. No rule runs on a value that
-- is not a list, which on an occasion gives one row without a rule.
CREATE OR REPLACE FUNCTION ${schema}items_failed_rules(list jsonb, occasion text, context jsonb)
RETURNS TABLE (rule text, cause text, module text)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1 AS $$
DECLARE
    modules jsonb[] := '{}';
    results jsonb[] := '{}';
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