using Game.Items;

namespace Backend;

/// <summary>What an item must be to change hands.</summary>
internal static class TradeRules
{
    /// <summary>An entry that was not read is refused even if it is valid, since no rule has seen it.</summary>
    public static IEnumerable<Flag> Check(ModuleList list) => Flag.Unread(list).Concat(UnearnedAwakenings(list));

    /// <summary>No schema can compare one key with another.</summary>
    private static IEnumerable<Flag> UnearnedAwakenings(ModuleList list)
    {
        for (var index = 0; index < list.Entries.Count; index++)
        {
            var entry = list.Entries[index];
            if (entry.Module is RemnantItemState { State: RemnantState.Awakened, ActiveDesire: var desire }
                && desire.Progress != desire.Target)
            {
                var message = $"expected {desire.Target}, the target of an awakened Remnant, found {desire.Progress}";
                yield return new(index, entry.Name, "activeDesire.progress", message);
            }
        }
    }
}
