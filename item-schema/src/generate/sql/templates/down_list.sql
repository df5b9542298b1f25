-- Takes down each entry that is at its newest version and can go down. NULL if the value is not a list, or the result
-- would be past a limit. With `explains`, it instead lists each entry that stays, and why.
CREATE OR REPLACE FUNCTION ${name}(list jsonb, explains boolean) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    -- The name of the entry at each position, counted from 1, or NULL once it has been merged into another.
    modules text[];
    others text[];
    place integer;
    part integer;
    joined integer[];
    gone integer[];
    data jsonb;
    inner_data jsonb;
    stays jsonb := '{}';
BEGIN
    IF jsonb_typeof(list) IS DISTINCT FROM 'array' OR ${body_schema}items_is_too_deep(list) THEN
        RETURN NULL;
    END IF;
    FOR i IN 0 .. jsonb_array_length(list) - 1 LOOP
        modules := array_append(modules, ${body_schema}items_fold(${body_schema}items_entry_name(list -> i)));
    END LOOP;
${ways}

    IF explains THEN
        FOR i IN 1 .. jsonb_array_length(list) LOOP
            data := jsonb
                ${limits} -> modules[i];
            IF ${body_schema}items_entry_version(list -> (i - 1)) > (data -> 0)::numeric THEN
                stays := jsonb_build_object(i, data -> 1) || stays;
            END IF;
        END LOOP;
        RETURN (
            SELECT coalesce(jsonb_agg(jsonb_build_array(key::integer - 1, value) ORDER BY key::integer), '[]')
            FROM jsonb_each(stays)
        );
    END IF;
    IF gone IS NOT NULL THEN
        FOR i IN REVERSE jsonb_array_length(list) .. 1 LOOP
            list := CASE WHEN i = ANY (gone) THEN list - (i - 1) ELSE list END;
        END LOOP;
    END IF;
    RETURN CASE WHEN ${body_schema}items_excess(list) IS NULL THEN list END;
END
$$;
COMMENT ON FUNCTION ${name} IS ${own_mark};

