namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text;
using global::System.Text.Json;

/// <summary>
/// Settles the entries that a rename or a split makes into the same module. An old build can write a module under its
/// old name, or unsplit, beside the newer entry that it holds. If the values are equal, the entries collapse into one.
/// Otherwise the entry under the new name is read, and the other is kept unread.
/// </summary>
internal static class Lineages
{
    /// <summary>
    /// Each name that a rename or split involves, with its newest name. Of two that clash, the first is read.
    /// </summary>
    private static readonly (string Name, string Newest)[] Related = Contract.Related();

    public static string NewestName(string name) => Array.Find(Related, own => Spelling.Same(name, own.Name)).Newest ?? name;

    /// <summary>Whether an entry that was not read would give the module of that newest name.</summary>
    public static bool Withholds(ModuleEntry entry, string wanted) =>
        entry is { IsRead: false, Name: { } name } && CanGive(name, new(() => Envelope.VersionOf(Json.Constant(entry.RawJson))), wanted);

    /// <summary>Puts each part after its entry, and settles the clashes.</summary>
    public static ModuleEntry[] Settle(ModuleEntry[] entries, ReadMode mode)
    {
        if (Related.Length == 0)
        {
            return entries;
        }

        var given = Array.ConvertAll(entries, entry => (entry.Origin?.Parts ?? []).Prepend(entry).ToList());
        var (taken, room) = (new Dictionary<string, ModuleEntry>(), ModuleList.MaxEntries - entries.Length);
        foreach (var (name, newest) in Related)
        {
            var index = Array.FindIndex(entries, entry => Spelling.Same(entry.Origin?.Name ?? entry.Name, name));
            if (index < 0)
            {
                continue;
            }

            // An entry collapses as a whole or not at all.
            var (entry, isRepeat) = (entries[index], taken.ContainsKey(newest));
            var different = given[index].Find(own => taken.TryGetValue(NewestName(own.Name!), out var rival) ? !IsSame(own, rival) : isRepeat);
            given[index].RemoveAll(own => taken.ContainsKey(NewestName(own.Name!)));
            if (different is not null)
            {
                var problem = new EntryProblem(Keys.Name, $"another entry has a different {NewestName(different.Name!)}");
                given[index] = [entry.IsValid ? AsItCame(entry, mode.HasFlag(ReadMode.Open), problem) : entry];
            }
            else if (given[index].Count > room + 1)
            {
                given[index] = [AsItCame(entry, isValid: true, new("", "the list has no room for its parts"))];
            }

            room -= Math.Max(given[index].Count - 1, 0);
            given[index].ForEach(own => taken.TryAdd(NewestName(own.Name!), own));
        }

        return [.. given.SelectMany(members => members)];
    }

    private static ModuleEntry AsItCame(ModuleEntry entry, bool isValid, EntryProblem problem) =>
        new(entry.Origin?.Name ?? entry.Name, isValid, problem, entry.Origin?.RawJson ?? entry.RawJson!);

    private static bool CanGive(string name, Lazy<int> version, string wanted) =>
        Spelling.Same(NewestName(name), wanted)
        || (Related.Length > 0 && ModuleType.Named(NewestName(name)) is { } type
            && type.PartsAfter(version.Value).Any(part => CanGive(part, new(1), wanted)));

    private static bool IsSame(ModuleEntry a, ModuleEntry b)
    {
        if (!a.IsRead || !b.IsRead)
        {
            return false;
        }

        var type = ModuleType.Of(a.Module.GetType());
        var shape = type.ShapeAt(type.Newest)!;
        var texts = new[] { a, b }.Select(entry => ListWriter.WriteNewest([entry])).ToArray();
        var identities = texts.Select(text =>
        {
            var entry = (ObjectNode)Node.Of(Json.Constant(Encoding.UTF8.GetString(text.Span))[0])!;
            entry[Keys.Data] = Tree.AsWritten(shape, entry[Keys.Data]);
            return Json.Identity(Json.Of(entry));
        });

        // A shape's identity compares tags and sets correctly, but ignores unknown keys.
        return texts.All(text => ListReader.Read(text, ReadMode.Strict)[0].IsRead)
            ? shape.Identity(a.Module) == shape.Identity(b.Module)
            : identities.Distinct().Count() == 1;
    }
}
