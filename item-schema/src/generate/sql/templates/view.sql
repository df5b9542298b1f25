CALL ${schema}items_define_view(${view}, ${docs}, $$
    SELECT
        item.${key}${columns}
    FROM ${table} AS item, ${schema}items_current_data(item.${column}, ${module}) AS entry (data)
    WHERE entry.data IS NOT NULL
$$);
${comments}
