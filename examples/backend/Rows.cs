using System.Collections.Concurrent;

namespace Backend;

/// <summary>The stored list of each item.</summary>
internal interface IRows
{
    string? Load(long handle);

    /// <summary>Stores a list, unless the row no longer holds the one that was loaded.</summary>
    bool Replace(long handle, string? loaded, string list);
}

internal sealed class RowsInMemory : IRows
{
    private readonly ConcurrentDictionary<long, string> rows = new();

    public string? Load(long handle) => rows.GetValueOrDefault(handle);

    public bool Replace(long handle, string? loaded, string list) =>
        loaded is null ? rows.TryAdd(handle, list) : rows.TryUpdate(handle, list, loaded);
}

internal sealed class RowsInPostgres(string url) : IRows
{
    public string? Load(long handle) =>
        Libpq.Query(url, "SELECT state_modules FROM persistence_items WHERE handle = $1 AND state_modules IS NOT NULL", $"{handle}");

    public bool Replace(long handle, string? loaded, string list) => Libpq.Query(
        url,
        """
        INSERT INTO persistence_items AS item (handle, state_modules) VALUES ($1, $3)
        ON CONFLICT (handle) DO UPDATE SET state_modules = $3 WHERE item.state_modules IS NOT DISTINCT FROM $2
        RETURNING handle
        """,
        $"{handle}",
        loaded,
        list) is not null;
}
