-- The list with its entries migrated, or NULL if none of them changes.
CREATE OR REPLACE FUNCTION ${schema}items_migrated(list jsonb) RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT ${body_schema}items_upgraded(list, ${resting})
$$;
