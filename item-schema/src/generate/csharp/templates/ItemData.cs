using System.Collections.Generic;
using System.Text.Json.Serialization;

namespace __Namespace__;

/// <summary>
/// An object of the contract. Edit one with a <c>with</c> expression: the copy keeps the keys that
/// a newer game left in it.
/// </summary>
[JsonConverter(typeof(Serialization.ItemDataConverter))]
public abstract record ItemData
{
    private protected ItemData()
    {
    }

    /// <summary>The keys that this build does not know, each with its raw JSON.</summary>
    internal IReadOnlyList<KeyValuePair<string, string>>? UnknownKeys { get; set; }

    /// <summary>
    /// For each key, the digits of its times that were too fine for .NET's ticks when they were read.
    /// </summary>
    internal Serialization.Remainders?[]? FinerThanTicks { get; set; }

    /// <summary>Whether the types are the same. Unknown keys take no part in equality.</summary>
    public virtual bool Equals(ItemData? other) => EqualityContract == other?.EqualityContract;

    /// <inheritdoc/>
    public override int GetHashCode() => EqualityContract.GetHashCode();
}

/// <summary>A part of one item's state. An item has at most one of each type.</summary>
[JsonConverter(typeof(Serialization.StateModuleConverter))]
public abstract record StateModule : ItemData
{
    private protected StateModule()
    {
    }
}
