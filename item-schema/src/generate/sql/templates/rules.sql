-- Evaluates the rules. An expression is an array of an operation and its operands. NULL stands for an
-- error, and none is raised. `rounds` is the product of the lengths of the enclosing loops.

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
    word text := ${body_schema}items_text(a);
    part text := ${body_schema}items_text(b);
    x numeric := ${body_schema}items_only(a, 'number');
    y numeric := ${body_schema}items_only(b, 'number');
    parts jsonb[];
BEGIN
    IF op = 'Equal' THEN
        RETURN to_jsonb(a = b);
    ELSIF a = 'null' THEN
        RETURN NULL;
    END IF;
    CASE op
    WHEN 'Not' THEN
        RETURN to_jsonb(a = 'false');
    WHEN 'Less' THEN
        RETURN to_jsonb(coalesce(word COLLATE "C" < part, a < nullif(b, 'null')));
    WHEN 'Member' THEN
        RETURN coalesce(a -> part, 'null');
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
    WHEN 'Size', 'Sort', 'Keys', 'IntegerKeys', 'HasElement' THEN
        IF jsonb_typeof(a) = 'array' THEN
            parts := ARRAY(SELECT jsonb_array_elements(a));
        ELSE
            parts := ARRAY(SELECT CASE op WHEN 'IntegerKeys' THEN own::jsonb ELSE to_jsonb(own) END FROM jsonb_object_keys(a) AS own);
        END IF;
        RETURN CASE
            WHEN op = 'Size' THEN to_jsonb(cardinality(parts))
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

CREATE OR REPLACE FUNCTION ${schema}items_rule_evaluate(expression jsonb, modules jsonb[], variables jsonb[], rounds bigint) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    op text := expression ->> 0;
    first jsonb;
    other jsonb := 'null';
    truth boolean;
    parts jsonb[] := '{}';
BEGIN
    CASE op
    WHEN 'Constant' THEN
        RETURN expression -> 1;
    WHEN 'Integer' THEN
        RETURN to_jsonb((expression ->> 1)::numeric);
    WHEN 'Module' THEN
        RETURN modules[(expression -> 1)::integer];
    WHEN 'Variable' THEN
        RETURN variables[(expression -> 1)::integer + 1];
    WHEN 'List' THEN
        FOR i IN 1 .. jsonb_array_length(expression) - 1 LOOP
            parts := array_append(parts, ${body_schema}items_rule_evaluate(expression -> i, modules, variables, rounds));
        END LOOP;
        RETURN CASE WHEN array_position(parts, NULL) IS NULL THEN to_jsonb(parts) END;
    ELSE
        first := ${body_schema}items_rule_evaluate(expression -> 1, modules, variables, rounds);
    END CASE;

    IF op = 'If' THEN
        RETURN ${body_schema}items_rule_evaluate(expression -> CASE first WHEN 'true' THEN 2 WHEN 'false' THEN 3 END, modules, variables, rounds);
    ELSIF op IN ('And', 'Or') THEN
        IF first = to_jsonb(op = 'Or') THEN
            RETURN first;
        END IF;
        other := ${body_schema}items_rule_evaluate(expression -> 2, modules, variables, rounds);
        RETURN CASE WHEN other = to_jsonb(op = 'Or') OR other = first THEN nullif(other, 'null') END;
    ELSIF op NOT IN ('All', 'Exists', 'ExistsOne', 'Filter') THEN
        IF expression -> 2 IS NOT NULL THEN
            other := ${body_schema}items_rule_evaluate(expression -> 2, modules, variables, rounds);
        END IF;
        RETURN ${body_schema}items_rule_apply(op, first, other, rounds);
    END IF;

    rounds := rounds * jsonb_array_length(nullif(first, 'null'));
    IF rounds IS NULL OR rounds > ${max_rounds} THEN
        RETURN NULL;
    END IF;
    -- From here, `other` is NULL once a test has ended in an error.
    FOR i IN 0 .. jsonb_array_length(first) - 1 LOOP
        truth := nullif(${body_schema}items_rule_evaluate(expression -> 2, modules, array_append(variables, first -> i), rounds), 'null');
        IF truth IS NULL THEN
            other := NULL;
        ELSIF op = 'All' AND NOT truth OR op = 'Exists' AND truth THEN
            RETURN to_jsonb(truth);
        ELSIF truth AND op <> 'All' THEN
            parts := array_append(parts, first -> i);
        END IF;
    END LOOP;
    RETURN CASE
        WHEN other IS NULL THEN NULL
        WHEN op = 'Filter' THEN to_jsonb(parts)
        ELSE to_jsonb(op = 'All' OR cardinality(parts) = 1)
    END;
END
$$;

-- Why a rule fails, if it does: its check is `false` or ends in an `error`, or the module at the index `unread` is
-- `unreadable`. A module is JSON's null if the item lacks it, and NULL if its entry cannot be read.
CREATE OR REPLACE FUNCTION ${schema}items_rule_failure(rule jsonb, modules jsonb[], variables jsonb[], OUT cause text, OUT unread integer)
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    FOR i IN 0 .. jsonb_array_length(rule -> 'needs') - 1 LOOP
        IF modules[(rule -> 'needs' -> i)::integer] = 'null' THEN
            RETURN;
        END IF;
    END LOOP;
    FOR i IN 0 .. jsonb_array_length(rule -> 'names') - 1 LOOP
        IF modules[(rule -> 'names' -> i)::integer] IS NULL THEN
            cause := 'unreadable';
            unread := (rule -> 'names' -> i)::integer;
            RETURN;
        END IF;
    END LOOP;
    cause := CASE ${body_schema}items_rule_evaluate(rule -> 'check', modules, variables, 1)
        WHEN 'true' THEN NULL
        WHEN 'false' THEN 'false'
        ELSE 'error'
    END;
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
    names CONSTANT text[] := ${module_names};
    modules jsonb[] := '{}';
    failure record;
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