namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text.Json;

/// <summary>Walks JSON together with its shape.</summary>
internal static class Tree
{
    /// <summary>The members or elements of a value of a resolved shape, each with its own shape if it has one.</summary>
    public static IEnumerable<(string Key, Shape? Shape, Node? Value)> Children(Shape shape, Node? json) => json switch
    {
        ObjectNode members => members.Select(member => (member.Key, shape.Child(member.Key), member.Value)),
        ListNode list => list.Select((element, index) => ($"{index}", shape.Child(index), element)),
        _ => [],
    };

    /// <summary>
    /// A copy as the game would write it: each scalar in its one spelling, and each set sorted. What does not fit stays as it is.
    /// </summary>
    public static Node? AsWritten(Shape? given, Node? json)
    {
        var shape = given?.Resolve(json);
        switch (json)
        {
            case ListNode list when shape is not null:
                var elements = Children(shape, list).Select(child => AsWritten(child.Shape, child.Value));
                var order = Comparer<object?>.Create(RuleValue.Compare);
                return new ListNode(shape.Form == Form.Set ? elements.OrderBy(one => SortKey(shape.Child(0), one), order) : elements);
            case ObjectNode members when shape is not null:
                var (copy, keys) = (new ObjectNode(), shape.KeyShape);
                foreach (var (key, own, value) in Children(shape, members))
                {
                    // Two spellings of one key are kept apart, for the reader to refuse.
                    var name = keys?.Parse(key, new(ReadMode.Lenient)) is { } parsed ? keys.Format(parsed)! : key;
                    copy[members.ContainsKey(name) || copy.ContainsKey(name) ? key : name] = AsWritten(own, value);
                }

                return copy;
            case ScalarNode when shape is not null:
                var walk = new Walk(ReadMode.Lenient);
                var read = shape.Read(Json.Of(json), walk);
                return walk.HasFailed ? json : Node.Of(shape.ToJson(read, walk));
            default:
                return Node.Copy(json);
        }
    }

    private static object? SortKey(Shape? element, Node? node)
    {
        var isTag = node is ObjectNode { Count: 1 } members && members["tagName"] is ScalarNode;
        var (shape, json, walk) = (element?.Resolve(null), Json.Of(node), new Walk(ReadMode.Lenient));
        var value = node is ScalarNode ? shape?.Read(json, walk) : null;
        return value switch
        {
            _ when isTag => Spelling.Fold(json.GetProperty("tagName").ToString()),
            null => json.GetRawText(),
            Tag tag => tag.Folded,
            long number => (Int128)number,
            _ when json.ValueKind == JsonValueKind.Number => shape!.ForRules(value),
            _ => json.ValueKind == JsonValueKind.String ? json.GetString() : json.GetRawText(),
        };
    }
}
