-- One statement, so that all of it is of one moment. The third column is the document of a save.
SELECT revision, ticket, json_build_object(
    'format', format,
    'lastHandle', last_handle::text,
    'rolls', rolls,
    'containers', (
        SELECT coalesce(json_agg(container ORDER BY id::bigint), '[]') FROM (
            SELECT handle::text AS id, kind, character_id::text AS owner, tag, layout, rules
            FROM persistence_containers WHERE character_id = $1
        ) AS container
    ),
    'items', (
        SELECT coalesce(json_agg(item ORDER BY handle::bigint), '[]') FROM (
            SELECT handle::text, definition, count, container::text, slot,
                equipment_state AS "equipmentState", numbers, tags,
                coalesce(raw_modules, state_modules::json) AS "stateModules"
            FROM persistence_items WHERE character_id = $1
        ) AS item
    ),
    'cooldowns', cooldowns
)::text
FROM persistence_characters WHERE character_id = $1
