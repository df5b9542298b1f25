namespace __Namespace__.Serialization;

using global::System;
using global::System.Linq;
using global::System.Text.Json;

/// <summary>A key or the name of a variant. With no key, every element of a list or value of a map.</summary>
internal readonly record struct Segment(string? Key, bool IsVariant = false, bool IsMap = false)
{
    public static Segment Of(JsonElement json) =>
        json.ValueKind != JsonValueKind.Object ? new(json.GetString())
        : json.TryGetProperty("variant", out var name) ? new(name.GetString(), IsVariant: true)
        : new(null, IsMap: true);

    /// <summary>Whether it selects the member of an object that has this key.</summary>
    public bool Matches(string spelled) => Key is null ? IsMap : IsVariant ? Spelling.IsVariant(spelled, Key) : Spelling.IsKey(spelled, Key);
}

/// <summary>The places of a key that only another version of a module has.</summary>
internal sealed class KeyPattern(JsonElement path)
{
    private readonly Segment[] segments = [.. path.EnumerateArray().Select(Segment.Of)];

    /// <summary>Fails the walk if the data has the key, and tells whether it has.</summary>
    public bool Refuse(JsonElement data, Walk walk)
    {
        Search(data, segments, walk);
        return walk.HasFailed;
    }

    private static void Search(JsonElement json, ReadOnlySpan<Segment> rest, Walk walk)
    {
        if (json.ValueKind == JsonValueKind.Array && rest[0] is { Key: null, IsMap: false })
        {
            foreach (var (element, index) in json.EnumerateArray().Select((element, index) => (element, index)))
            {
                Search(element, rest[1..], walk);
                if (walk.HasFailed)
                {
                    walk.Under(index);
                    return;
                }
            }
        }
        else if (json.ValueKind == JsonValueKind.Object)
        {
            foreach (var (key, member) in Json.Members(json))
            {
                if (rest[0].Matches(key) && rest.Length == 1)
                {
                    walk.Fail("the keys of one version", $"{Json.Quote(key)}, which only another version has");
                }
                else if (rest[0].Matches(key))
                {
                    Search(member, rest[1..], walk);
                }

                if (walk.HasFailed)
                {
                    walk.Under(key);
                    return;
                }
            }
        }
    }
}
