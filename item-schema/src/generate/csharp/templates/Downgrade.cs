namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text;
using global::System.Text.Json;
using global::System.Text.Json.Nodes;

/// <summary>
/// The way down to the version of a module that is written. It works on the whole: the module's data, with
/// that of each module which was split off it inside.
/// </summary>
internal sealed class Downgrade(JsonElement table)
{
    private readonly string name = table.GetProperty("name").GetString()!;
    private readonly int version = table.GetProperty("version").GetInt32();

    // Unknown keys may pass only if every key of the newer version is dropped.
    private readonly ReadMode mode = table.GetProperty("open").GetBoolean() ? ReadMode.Open : ReadMode.Strict;
    private readonly string[] rivals = Texts(table.GetProperty("rivals"));
    private readonly (string Module, string[] Keys)[] joins =
        [.. table.GetProperty("joins").EnumerateArray().Select(join => (join.GetProperty("module").GetString()!, Texts(join.GetProperty("keys"))))];

    private readonly Operation[] down = Plan(table, "fill", "down");
    private readonly Operation[] up = Plan(table, "up", "fill", "blank");
    private readonly Operation[] complete = Plan(table, "fill", "blank");

    /// <summary>Takes down each entry that loses nothing by it. The text has them at their newest versions.</summary>
    public static ReadOnlyMemory<byte> List(IReadOnlyList<ModuleEntry> entries, ReadOnlyMemory<byte> utf8)
    {
        var ways = entries
            .Select((entry, index) => (Index: index, Type: entry.IsRead ? ModuleType.Of(entry.Module.GetType()) : null))
            .Where(own => own.Type?.WayDown is not null)
            .ToList();
        if (ways.Count == 0)
        {
            return utf8;
        }

        var list = Json.Constant(Encoding.UTF8.GetString(utf8.Span)).EnumerateArray().ToArray();
        var texts = Array.ConvertAll(list, entry => (string?)entry.GetRawText());

        // A module comes before its parts, which go their own way only if it stays.
        foreach (var (index, type) in ways.OrderByDescending(own => own.Type!.WayDown!.joins.Length))
        {
            if (texts[index] is not null)
            {
                type!.WayDown!.Take(type, index, entries, list, texts);
            }
        }

        return Encoding.UTF8.GetBytes($"[{string.Join(',', texts.OfType<string>())}]");
    }

    private static string[] Texts(JsonElement list) => [.. list.EnumerateArray().Select(text => text.GetString()!)];

    private static Operation[] Plan(JsonElement table, params string[] keys) =>
        [.. keys.SelectMany(key => table.GetProperty(key).EnumerateArray()).Select(row => new Operation(row))];

    private static JsonObject DataOf(JsonElement entry)
    {
        var data = (JsonObject)Operation.ToNode(entry.GetProperty(Keys.Data))!;
        data.Remove(Keys.Version);
        return data;
    }

    private static JsonElement? After(Operation[] plan, JsonElement data)
    {
        var tree = (JsonObject)Operation.ToNode(data)!;
        return plan.All(operation => operation.Apply(tree) is null) ? Json.Of(tree) : null;
    }

    /// <summary>Puts the older entry in the place of the one at the index, and null in those of its parts.</summary>
    private void Take(ModuleType type, int own, IReadOnlyList<ModuleEntry> entries, JsonElement[] list, string?[] texts)
    {
        var (whole, parts, places) = (DataOf(list[own]), new List<int>(), Enumerable.Range(0, entries.Count));
        foreach (var (module, keys) in joins)
        {
            var part = places.FirstOrDefault(index => entries[index] is { IsRead: true, UnknownKeys: null } entry && entry.Name == module, -1);
            var parent = keys[..^1].Aggregate((JsonObject?)whole, (data, key) => data?[key] as JsonObject);
            if (part >= 0 && parent?.TryAdd(keys[^1], DataOf(list[part])) == true)
            {
                parts.Add(part);
            }
        }

        var others = places.Except([own, .. parts]).Select(index => entries[index].Name);
        if (others.Any(other => rivals.Any(rival => Spelling.Same(other, rival))) || Older(type, Json.Of(whole)) is not { } older)
        {
            return;
        }

        var utf8 = Json.Write(writer =>
        {
            writer.WriteStartObject();
            writer.WriteString(Keys.Name, name);
            writer.WriteStartObject(Keys.Data);
            writer.WriteNumber(Keys.Version, version);
            Json.WriteRaw(writer, [.. older.EnumerateObject().Select(member => KeyValuePair.Create(member.Name, member.Value.GetRawText()))]);
            writer.WriteEndObject();
            Json.WriteRaw(writer, entries[own].UnknownKeys);
            writer.WriteEndObject();
        });
        texts[own] = Encoding.UTF8.GetString(utf8.Span);
        parts.ForEach(part => texts[part] = null);
    }

    /// <summary>The older data, if it is valid there and comes back up as the same value.</summary>
    private JsonElement? Older(ModuleType type, JsonElement whole)
    {
        // The list and the entry take two levels.
        if (After(down, whole) is not { } older || Depth(older) > ModuleList.MaxDepth - 2)
        {
            return null;
        }

        var walk = new Walk(mode);
        type.ShapeAt(version)!.Read(older, walk);
        return !walk.HasFailed && After(up, older) is { } again && After(complete, whole) is { } before
            && Json.Identity(again) == Json.Identity(before) ? older : null;

        static int Depth(JsonElement json) => json.ValueKind switch
        {
            JsonValueKind.Array => 1 + json.EnumerateArray().Select(Depth).DefaultIfEmpty().Max(),
            JsonValueKind.Object => 1 + json.EnumerateObject().Select(member => Depth(member.Value)).DefaultIfEmpty().Max(),
            _ => 0,
        };
    }
}
