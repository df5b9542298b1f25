namespace __Namespace__.Serialization;

using global::System;
using global::System.Linq;
using global::System.Numerics;
using global::System.Text.Json;
using global::System.Text.RegularExpressions;

/// <summary>One primitive of a migration's plan. It does to an entry's data exactly what the game does.</summary>
internal sealed class Operation
{
    private readonly Segment[] at;
    private readonly Segment[] source;
    private readonly Func<Node?, Node?> edit;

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
            "fill" => Fill(Segment.Of(json.GetProperty("key")), Node.Of(Value("value"))),
            "replace" => Replace(Value("old"), Text("matching")!, Conversions.SyntaxOf(json), Node.Of(Value("new"))),
            "scale" => Scale(Value("by"), (BigInteger)Integer("per"), Text("round")),
            "convert" => ([], Text("to") switch
            {
                "list" => value => value is null ? new ListNode() : new ListNode([value]),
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
    /// Runs the operations in order. If one cannot apply, it returns the problem, and the data may be partly changed.
    /// </summary>
    public static EntryProblem? ApplyAll(Operation[] operations, ObjectNode data)
    {
        foreach (var operation in operations)
        {
            try
            {
                operation.Visit(data, operation.at);
            }
            catch (StuckException stuck)
            {
                var segments = operation.at.Concat(operation.source);
                var path = string.Concat(segments.Select(segment => segment.Key is { } key ? $".{key}" : segment.IsMap ? "[*]" : "[]"));
                return new(path.Length == 0 ? Keys.Version : path[1..], stuck.Message);
            }
        }

        return null;
    }

    private static (Segment[], Func<Node?, Node?>) Move(Segment[] from, Segment[]? to) =>
        (from, element => Take(element, from, out var value) && to is not null ? Put(element, to, value) : element);

    private static (Segment[], Func<Node?, Node?>) Fill(Segment key, Node? value)
    {
        return ([key], Edit);

        Node? Edit(Node? parent)
        {
            if (Members(parent, key) is { } members && Find(members, key) is null)
            {
                members[key.Key!] = Node.Copy(value);
            }

            return parent;
        }
    }

    private static (Segment[], Func<Node?, Node?>) Replace(JsonElement old, string matching, Regex[] syntax, Node? replacement) =>
        ([], value => Matches(value, old, matching, syntax) ? Node.Copy(replacement) : value);

    private static (Segment[], Func<Node?, Node?>) Scale(JsonElement by, BigInteger per, string? rounding) =>
        ([], Compute(value => Functions.Scale(value, by, per, rounding), otherwise: null));

    private static Func<Node?, Node?> Call(string module, string name) =>
        node => Members(node) is { } data && Hooks.Run(module, name, data) is { } cause ? throw new StuckException(cause) : node;

    private static Node? Element(Node? list) => list switch
    {
        null or ListNode { Count: 0 } => null,
        ListNode { Count: 1 } one => one[0],
        _ => throw new StuckException("the step has no result for this value"),
    };

    private static Func<Node?, Node?> ToInteger(Int128 min, Int128 max, string? otherwise) =>
        Compute(value => Functions.ToInteger(value, min, max), otherwise);

    private static Func<Node?, Node?> Compute(Func<JsonElement, string?> function, string? otherwise) => node =>
    {
        if (node is null)
        {
            return null;
        }

        var result = function(node is ScalarNode scalar ? scalar.Value : Json.Of(node)) ?? otherwise;
        return Node.Parse(result ?? throw new StuckException("the step has no result for this value"));
    };

    private static bool Matches(Node? node, JsonElement old, string matching, Regex[] syntax)
    {
        if (node is not ScalarNode scalar)
        {
            return node is null && old.ValueKind == JsonValueKind.Null;
        }

        var value = scalar.Value;
        return (matching, value.ValueKind, old.ValueKind) switch
        {
            ("tag", JsonValueKind.String, JsonValueKind.String) =>
                Spelling.Same(value.GetString(), old.GetString()!),
            ("variant", JsonValueKind.String, JsonValueKind.String) =>
                Spelling.IsVariant(value.GetString()!, old.GetString()!),
            ("integer", JsonValueKind.String, JsonValueKind.Number) =>
                ExactNumber.Integer(value.GetString()!) is { } number && number == ExactNumber.Integer(old),
            ("f32", JsonValueKind.Number, JsonValueKind.Number) => value.TryGetSingle(out var single) && single == old.GetSingle(),
            ("f64", JsonValueKind.Number, JsonValueKind.Number) => value.TryGetDouble(out var real) && real == old.GetDouble(),
            ("time", JsonValueKind.String, JsonValueKind.String) =>
                Conversions.Nanoseconds(value.GetString()!, syntax) == Conversions.Nanoseconds(old.GetString()!, syntax),
            _ => Json.Identity(value) == Json.Identity(old),
        };
    }

    private static ObjectNode? Members(Node? node) =>
        node is null or ObjectNode
            ? (ObjectNode?)node
            : throw new StuckException("the path leads through a value that is no object");

    /// <summary>The members in which to look for a key. A variant without data is a string, and has none.</summary>
    private static ObjectNode? Members(Node? node, Segment key) =>
        key.IsVariant && node is ScalarNode { Value.ValueKind: JsonValueKind.String } ? null : Members(node);

    /// <summary>The member that spells a key, if the object has one.</summary>
    private static ObjectNode.Member? Find(ObjectNode members, Segment key)
    {
        ObjectNode.Member? found = null;
        for (var member = members.Head; member is not null; member = member.Next)
        {
            if (key.Matches(member.Key))
            {
                found = found is null
                    ? member
                    : throw new StuckException($"the key {Json.Quote(key.Key!)} is there in two spellings");
            }
        }

        return found;
    }

    private static bool Take(Node? node, ReadOnlySpan<Segment> keys, out Node? value)
    {
        value = null;
        if (Members(node, keys[0]) is not { } members || Find(members, keys[0]) is not { } member)
        {
            return false;
        }

        value = member.Value;
        return keys.Length == 1 ? members.Remove(member.Key) : Take(member.Value, keys[1..], out value);
    }

    /// <summary>Stores the value at the keys, and makes an object wherever the path is missing or null.</summary>
    private static ObjectNode Put(Node? node, ReadOnlySpan<Segment> keys, Node? value)
    {
        var members = Members(node) ?? new();
        var member = Find(members, keys[0]);
        if (keys.Length == 1 && member is not null)
        {
            throw new StuckException($"the key {Json.Quote(member.Key)} is taken");
        }

        members[member?.Key ?? keys[0].Key!] = keys.Length == 1 ? value : Put(member?.Value, keys[1..], value);
        return members;
    }

    /// <summary>
    /// The node after editing each value at the end of the path. A null or missing value on it is skipped.
    /// </summary>
    private Node? Visit(Node? node, ReadOnlySpan<Segment> rest)
    {
        if (rest.IsEmpty)
        {
            return edit(node);
        }

        if (rest[0].Key is not null)
        {
            if (Members(node, rest[0]) is { } members && Find(members, rest[0]) is { } member)
            {
                member.Value = Visit(member.Value, rest[1..]);
            }
        }
        else if (rest[0].IsMap)
        {
            foreach (var member in Members(node) ?? new())
            {
                member.Value = Visit(member.Value, rest[1..]);
            }
        }
        else if (node is not null)
        {
            var list = node as ListNode ?? throw new StuckException("the path leads through a value that is no list");
            for (var index = 0; index < list.Count; index++)
            {
                list[index] = Visit(list[index], rest[1..]);
            }
        }

        return node;
    }

    private sealed class StuckException(string message) : Exception(message);
}
