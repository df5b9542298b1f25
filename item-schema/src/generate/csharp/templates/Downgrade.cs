namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text;
using global::System.Text.Json;

/// <summary>
/// Takes a module down to the older version that is written. It works on the whole: the module's data, with the data of
/// each split-off module inside it.
/// </summary>
internal sealed class Downgrade(JsonElement table, string module)
{
    private readonly string? obstacle = table.GetProperty("obstacle").GetString();
    private readonly string[] rivals = Texts(table.GetProperty("rivals"));

    // A row can name another module, so they are read once all modules are known.
    private readonly Lazy<Operation[]> down = new(() => [.. table.GetProperty("down").EnumerateArray().Select(row => new Operation(row, module))]);

    /// <summary>The module's name at the older version.</summary>
    public string Name { get; } = table.GetProperty("name").GetString()!;

    public int Version { get; } = table.GetProperty("version").GetInt32();

    /// <summary>The parts, each before those split off it, with the keys of its place in the whole.</summary>
    public (string Module, string[] Keys)[] Joins { get; } =
        [.. table.GetProperty("joins").EnumerateArray().Select(join => (join.GetProperty("module").GetString()!, Texts(join.GetProperty("keys"))))];

    /// <summary>Puts a part into the whole, if its place is there and free.</summary>
    public static bool Join(ObjectNode whole, string[] keys, ObjectNode part) =>
        keys[..^1].Aggregate((ObjectNode?)whole, (data, key) => data?[key] as ObjectNode)?.TryAdd(keys[^1], part) == true;

    /// <summary>
    /// Takes down each entry that loses nothing by going down. The text has the entries at their newest versions.
    /// </summary>
    public static ReadOnlyMemory<byte> List(IReadOnlyList<ModuleEntry> entries, ReadOnlyMemory<byte> utf8, Action<ModuleList.Stay> onStay)
    {
        if (ModuleType.Written.Length == 0)
        {
            return utf8;
        }

        var ways = entries
            .Select((entry, index) => (Index: index, Type: entry.IsRead ? ModuleType.Of(entry.Module.GetType()) : null))
            .Where(own => own.Type?.WayDown is not null);
        var list = Json.Constant(Encoding.UTF8.GetString(utf8.Span)).EnumerateArray().ToArray();
        var (texts, reasons) = (Array.ConvertAll(list, entry => (string?)entry.GetRawText()), new string?[list.Length]);

        // A module goes before its parts, which go down separately only if the module stays.
        foreach (var (index, type) in ways.OrderByDescending(own => own.Type!.WayDown!.Joins.Length))
        {
            if (texts[index] is not null && type!.WayDown!.Take(type, index, entries, list, texts) is { } cause)
            {
                reasons[index] = $"it cannot go down to version {type.WayDown.Version}: {cause}";
            }
        }

        for (var index = 0; index < list.Length; index++)
        {
            if (texts[index] is not null && entries[index] is { IsRead: true } entry && (reasons[index] ?? WhyApart(entry.Name)) is { } reason)
            {
                onStay(new(index, entry.Name, reason));
            }
        }

        return Encoding.UTF8.GetBytes($"[{string.Join(',', texts.OfType<string>())}]");
    }

    /// <summary>Runs the inverses on the whole. If one cannot apply, it returns the reason.</summary>
    public string? Run(ObjectNode whole) =>
        obstacle ?? Operation.ApplyAll(down.Value, whole)?.ToString();

    private static string? WhyApart(string part) =>
        Array.Find(ModuleType.Written, type => type.WayDown!.Joins.Any(join => join.Module == part)) is { } parent
            ? $"it is written inside {parent.Name}, and there is none that can take it"
            : null;

    private static string[] Texts(JsonElement list) => [.. list.EnumerateArray().Select(text => text.GetString()!)];

    private static ObjectNode DataOf(JsonElement entry) => Json.TreeOf(entry.GetProperty(Keys.Data));

    /// <summary>
    /// A text that is equal for two modules exactly when they are equal, and the module's number of unknown keys.
    /// </summary>
    private static (string Identity, int UnknownKeys) Meaning(StateModule value)
    {
        var (type, walk) = (ModuleType.Of(value.GetType()), new Walk(ReadMode.Open) { WrittenTimes = [] });
        var shape = type.ShapeAt(type.Newest)!;
        Json.Write(writer => shape.Write(value, writer, walk));

        // A shape's identity ends at the tick. The sort is stable, so times within one tick keep their order.
        var finer = string.Join(',', walk.WrittenTimes.OrderBy(time => time.Ticks).Select(time => time.Nanos));
        return (type.Name + shape.Identity(value) + finer, walk.UnknownKeyCount);
    }

    private static int Depth(Node? json) => json switch
    {
        ListNode list => 1 + list.Select(Depth).DefaultIfEmpty().Max(),
        ObjectNode members => 1 + members.Select(member => Depth(member.Value)).DefaultIfEmpty().Max(),
        _ => 0,
    };

    /// <summary>
    /// Replaces the entry at the index with the older entry, and its parts with null. If it cannot, it returns the
    /// reason.
    /// </summary>
    private string? Take(ModuleType type, int own, IReadOnlyList<ModuleEntry> entries, JsonElement[] list, string?[] texts)
    {
        var (whole, parts, places) = (DataOf(list[own]), new List<int>(), Enumerable.Range(0, entries.Count));
        foreach (var (name, keys) in Joins)
        {
            var part = places.FirstOrDefault(index => entries[index] is { IsRead: true, UnknownKeys: null } entry && entry.Name == name, -1);
            if (part >= 0 && Join(whole, keys, DataOf(list[part])))
            {
                parts.Add(part);
            }
        }

        var others = places.Except([own, .. parts]).Select(index => entries[index].Name);
        if (others.Any(other => rivals.Any(rival => Spelling.Same(other, rival))))
        {
            return "another entry, which cannot go with it, has its old name or is a part of it";
        }

        if (Older(type, whole, parts.Prepend(own).Select(index => entries[index].Module!), out var older) is { } cause)
        {
            return cause;
        }

        var utf8 = Json.Write(writer =>
        {
            writer.WriteStartObject();
            writer.WriteString(Keys.Name, Name);
            writer.WriteStartObject(Keys.Data);
            writer.WriteNumber(Keys.Version, Version);
            Json.WriteRaw(writer, [.. older.EnumerateObject().Select(member => KeyValuePair.Create(member.Name, member.Value.GetRawText()))]);
            writer.WriteEndObject();
            Json.WriteRaw(writer, entries[own].UnknownKeys);
            writer.WriteEndObject();
        });
        texts[own] = Encoding.UTF8.GetString(utf8.Span);
        parts.ForEach(part => texts[part] = null);
        return null;
    }

    /// <summary>
    /// Gives the older data, if that is valid and reads back as the same modules. Otherwise it returns the reason.
    /// </summary>
    private string? Older(ModuleType type, ObjectNode whole, IEnumerable<StateModule> modules, out JsonElement older)
    {
        older = default;
        if (Run(whole) is { } stuck)
        {
            return stuck;
        }

        // The list and the entry take two levels.
        if (Depth(whole) > ModuleList.MaxDepth - 2)
        {
            return $"it would nest over {ModuleList.MaxDepth} levels deep";
        }

        var (shape, walk, came) = (type.ShapeAt(Version)!, new Walk(ReadMode.Open), modules.Select(Meaning).ToHashSet());
        older = Json.Of(Tree.AsWritten(shape, whole));
        shape.Read(older, walk);
        if (walk.HasFailed || walk.MetOtherSpelling || walk.UnknownKeyCount > came.Sum(one => one.UnknownKeys))
        {
            return walk.HasFailed ? walk.Problem.ToString() : "it has a key that only a newer version has";
        }

        var parts = new List<ModuleEntry>();
        var (again, problem) = type.Load((ObjectNode)Node.Of(older)!, Version, parts);
        return problem is null && parts.All(part => part.IsRead) && came.SetEquals(parts.Select(part => part.Module!).Prepend(again!).Select(Meaning))
            ? null
            : "it would come back up as another value";
    }
}
