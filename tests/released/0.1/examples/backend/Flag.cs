using Game.Items;

namespace Backend;

/// <summary>What is wrong with one entry, counted from 0.</summary>
internal sealed record Flag(int Entry, string? Module, string Path, string Message)
{
    /// <summary>A flag for each entry that has no typed value.</summary>
    public static IEnumerable<Flag> Unread(ModuleList list) =>
        list.Entries
            .Select((entry, index) =>
                entry.IsRead ? null : new Flag(index, entry.Name, entry.Problem.Path, entry.Problem.Message))
            .OfType<Flag>();
}
