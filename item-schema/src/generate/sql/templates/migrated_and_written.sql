-- The list with its entries migrated, and then taken down to the versions that are written. NULL if
-- none of them changes.
CREATE OR REPLACE FUNCTION ${schema}items_migrated(list jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    upgraded jsonb;
    written jsonb;
BEGIN
    list := list #> '{}';
    upgraded := ${body_schema}items_upgraded(list, ${resting});
    written := ${body_schema}items_write_list(coalesce(upgraded, list), false);
    -- An older build could read the entry before it was migrated, so it must not be left at a newer version.
    IF upgraded IS NOT NULL AND jsonb_array_length(${body_schema}items_write_list(written, true))
        > jsonb_array_length(${body_schema}items_write_list(list, true))
    THEN
        RETURN NULL;
    END IF;
    RETURN nullif(written, list);
END
$$;
