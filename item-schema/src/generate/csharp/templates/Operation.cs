namespace __Namespace__.Serialization;

using global::System;
using global::System.Linq;
using global::System.Numerics;
using global::System.Text.Json;
using global::System.Text.Json.Nodes;

/// <summary>One primitive of a migration's plan. It does to an entry's data exactly what the game does.</summary>
internal sealed class Operation
{
    private readonly Segment[] at;
    private readonly Segment[] source;
    private readonly Func<JsonNode?, JsonNode?> edit;

    /// <summary>Reads a row of the plan of the module that has that newest name.</summary>
    public Operation(JsonElement json, string module)
    {
        Segment[] Path(string name) => [.. json.GetProperty(name).EnumerateArray().Select(Segment.Of)];
        string? Text(string name) => json.GetProperty(name).GetString();
        JsonElement Value(string name) => Json.Constant(Text(name)!);
        Int128 Integer(string name) => ExactNumber.Integer(Text(name)!)!.Value;

        at = Path("at");
        (source, edit) = Text("op") switch
        {
            "move" => Move(Path("from"), json.GetProperty("to").ValueKind == JsonValueKind.Null ? null : Path("to")),
            "fill" => Fill(Segment.Of(json.GetProperty("key")), Value("value")),
            "replace" => Replace(Value("old"), Text("matching")!, Value("new")),
            "scale" => Scale(Value("by"), (BigInteger)Integer("per"), Text("round")),
            "convert" => ([], Text("to") switch
            {
                "list" => value => value is null ? new JsonArray() : new JsonArray(value.DeepClone()),
                "element" => Element,
                "number" => Compute(Functions.ToNumber, otherwise: null),
                "integer" => ToInteger(Integer("min"), Integer("max"), Text("otherwise")),
                "boolean" => Compute(Functions.ToBoolean, Text("otherwise")),
                "string" => Compute(Functions.ToText, Text("otherwise")),
                _ => Compute(Conversions.Of(json), Text("otherwise")),
            }),
            "call" => ([], Call(at is [.., { Key: { } part }] ? ModuleType.Named(part[Keys.Part.Length..])!.Name : module, Text("name")!)),
            var other => throw new InvalidOperationException($"The plan has the unknown operation {other}."),
        };
    }

    /// <summary>
    /// A tree to edit. Unlike <c>JsonNode.Parse</c>, it takes a repeated key. Each number keeps its text.
    /// </summary>
    public static JsonNode? ToNode(JsonElement json)
    {
        if (json.ValueKind != JsonValueKind.Object)
        {
            return json.ValueKind == JsonValueKind.Array
                ? new JsonArray([.. json.EnumerateArray().Select(ToNode)])
                : JsonValue.Create(json);
        }

        var members = new JsonObject();
        foreach (var member in json.EnumerateObject())
        {
            members[member.Name] = ToNode(member.Value);
        }

        return members;
    }

    /// <summary>
    /// Runs the operation. If it cannot apply, it returns the problem, and the data may be partly changed.
    /// </summary>
    public EntryProblem? Apply(JsonObject data)
    {
        try
        {
            Visit(data, at);
            return null;
        }
        catch (StuckException stuck)
        {
            var path = string.Concat(at.Concat(source).Select(segment => segment.Key is { } key ? $".{key}" : segment.IsMap ? "[*]" : "[]"));
            return new(path.Length == 0 ? Keys.Version : path[1..], stuck.Message);
        }
    }

    private static (Segment[], Func<JsonNode?, JsonNode?>) Move(Segment[] from, Segment[]? to) =>
        (from, element => Take(element, from, out var value) && to is not null ? Put(element, to, value) : element);

    private static (Segment[], Func<JsonNode?, JsonNode?>) Fill(Segment key, JsonElement value)
    {
        return ([key], Edit);

        JsonNode? Edit(JsonNode? parent)
        {
            if (Members(parent, key) is { } members && Find(members, key) is null)
            {
                members.Add(key.Key!, ToNode(value));
            }

            return parent;
        }
    }

    private static (Segment[], Func<JsonNode?, JsonNode?>) Replace(JsonElement old, string matching, JsonElement replacement) =>
        ([], value => Matches(value, old, matching) ? ToNode(replacement) : value);

    private static (Segment[], Func<JsonNode?, JsonNode?>) Scale(JsonElement by, BigInteger per, string? rounding) =>
        ([], Compute(value => Functions.Scale(value, by, per, rounding), otherwise: null));

    private static Func<JsonNode?, JsonNode?> Call(string module, string name) =>
        node => Members(node) is { } data && Hooks.Run(module, name, data) is { } cause ? throw new StuckException(cause) : node;

    private static JsonNode? Element(JsonNode? list) => list switch
    {
        null or JsonArray { Count: 0 } => null,
        JsonArray { Count: 1 } one => one[0] is { } element ? ToNode(Json.Of(element)) : null,
        _ => throw new StuckException("the step has no result for this value"),
    };

    private static Func<JsonNode?, JsonNode?> ToInteger(Int128 min, Int128 max, string? otherwise) =>
        Compute(value => Functions.ToInteger(value, min, max), otherwise);

    private static Func<JsonNode?, JsonNode?> Compute(Func<JsonElement, string?> function, string? otherwise) => node =>
    {
        if (node is null)
        {
            return null;
        }

        var result = function(node is JsonValue scalar ? scalar.GetValue<JsonElement>() : Json.Of(node)) ?? otherwise;
        return ToNode(Json.Constant(result ?? throw new StuckException("the step has no result for this value")));
    };

    private static bool Matches(JsonNode? node, JsonElement old, string matching)
    {
        if (node is not JsonValue scalar)
        {
            return node is null && old.ValueKind == JsonValueKind.Null;
        }

        var value = scalar.GetValue<JsonElement>();
        return (matching, value.ValueKind, old.ValueKind) switch
        {
            ("tag", JsonValueKind.String, JsonValueKind.String) =>
                Spelling.Same(value.GetString(), old.GetString()!),
            ("variant", JsonValueKind.String, JsonValueKind.String) =>
                Spelling.IsVariant(value.GetString()!, old.GetString()!),
            ("integer", JsonValueKind.String, JsonValueKind.Number) =>
                ExactNumber.Integer(value.GetString()!) is { } number && number == ExactNumber.Integer(old),
            _ => Json.Identity(value) == Json.Identity(old),
        };
    }

    private static JsonObject? Members(JsonNode? node) =>
        node is null or JsonObject
            ? (JsonObject?)node
            : throw new StuckException("the path leads through a value that is no object");

    /// <summary>The members in which to look for a key. A variant without data is a string, and has none.</summary>
    private static JsonObject? Members(JsonNode? node, Segment key) =>
        key.IsVariant && node?.GetValueKind() == JsonValueKind.String ? null : Members(node);

    /// <summary>How the object spells a key, if it has it.</summary>
    private static string? Find(JsonObject members, Segment key)
    {
        string? found = null;
        foreach (var (other, _) in members)
        {
            if (key.Matches(other))
            {
                found = found is null
                    ? other
                    : throw new StuckException($"the key {Json.Quote(key.Key!)} is there in two spellings");
            }
        }

        return found;
    }

    private static bool Take(JsonNode? node, ReadOnlySpan<Segment> keys, out JsonNode? value)
    {
        value = null;
        if (Members(node, keys[0]) is not { } members || Find(members, keys[0]) is not { } key)
        {
            return false;
        }

        value = members[key];
        return keys.Length == 1 ? members.Remove(key) : Take(members[key], keys[1..], out value);
    }

    /// <summary>Stores the value at the keys, and makes an object wherever the path is missing or null.</summary>
    private static JsonObject Put(JsonNode? node, ReadOnlySpan<Segment> keys, JsonNode? value)
    {
        var members = Members(node) ?? [];
        var key = Find(members, keys[0]);
        if (keys.Length == 1 && key is not null)
        {
            throw new StuckException($"the key {Json.Quote(key)} is taken");
        }

        key ??= keys[0].Key!;
        Set(members, key, keys.Length == 1 ? value : Put(members[key], keys[1..], value));
        return members;
    }

    /// <summary>
    /// Sets a member, unless the value is in place already: a node that has a parent cannot be given one again.
    /// </summary>
    private static void Set(JsonObject members, string key, JsonNode? value)
    {
        if (value?.Parent is null)
        {
            members[key] = value;
        }
    }

    /// <summary>
    /// The node after editing each value at the end of the path. A null or missing value on it is skipped.
    /// </summary>
    private JsonNode? Visit(JsonNode? node, ReadOnlySpan<Segment> rest)
    {
        if (rest.IsEmpty)
        {
            return edit(node);
        }

        if (rest[0].Key is not null)
        {
            if (Members(node, rest[0]) is { } members && Find(members, rest[0]) is { } key)
            {
                Set(members, key, Visit(members[key], rest[1..]));
            }
        }
        else if (rest[0].IsMap)
        {
            var members = Members(node) ?? [];
            foreach (var (key, member) in members.ToArray())
            {
                Set(members, key, Visit(member, rest[1..]));
            }
        }
        else if (node is not null)
        {
            var list = node as JsonArray ?? throw new StuckException("the path leads through a value that is no list");
            for (var index = 0; index < list.Count; index++)
            {
                if (Visit(list[index], rest[1..]) is var edited && edited != list[index])
                {
                    list[index] = edited;
                }
            }
        }

        return node;
    }

    private sealed class StuckException(string message) : Exception(message);
}
