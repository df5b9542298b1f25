using System.Text.Json.Serialization;

// What a backend would write by hand for the example's lists. It checks no bound, syntax or version.
namespace Plain;

internal sealed class Entry
{
    [JsonPropertyName("StructName")]
    public string? StructName { get; set; }

    [JsonPropertyName("Data")]
    public Data? Data { get; set; }
}

/// <summary>The keys of every module, so that nothing has to be chosen by name.</summary>
internal sealed class Data
{
    public int SchemaVersion { get; set; }
    public string? State { get; set; }
    public List<EchoMod>? EchoMods { get; set; }
    public Desire? ActiveDesire { get; set; }
    public GameplayTag? Era { get; set; }
    public string? PoolRef { get; set; }
    public bool BCorrupted { get; set; }
    public GameplayTag? CorruptionType { get; set; }
    public Modifier? CorruptedMod { get; set; }
    public Modifier? FracturedMod { get; set; }
    public List<Modifier>? VeiledMods { get; set; }
    public bool BUnveiled { get; set; }
    public long Desire { get; set; }
    public string? DebugNote { get; set; }
    public Progress? Progress { get; set; }
}

internal sealed class Progress
{
    public int Value { get; set; }
    public int Target { get; set; }
}

internal sealed class EchoMod
{
    public Modifier? RolledModifier { get; set; }
    public bool BIsRevealed { get; set; }
    public bool BIsActive { get; set; }
}

internal sealed class Modifier
{
    public string? ModifierId { get; set; }
    public int Tier { get; set; }
    public float Value { get; set; }
}

internal sealed class Desire
{
    public GameplayTag? TaskTag { get; set; }
    public int Progress { get; set; }
    public int Target { get; set; }
}

internal sealed class GameplayTag
{
    public string? TagName { get; set; }
}
