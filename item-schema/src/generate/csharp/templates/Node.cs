namespace __Namespace__.Serialization;

using global::System.Collections;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text.Json;

/// <summary>
/// JSON to edit, with <see langword="null"/> for its null. Unlike a <c>JsonNode</c>, a node does not track its parent,
/// which makes it much cheaper to build and to move.
/// </summary>
internal abstract class Node
{
    /// <summary>Each number keeps its text. Of a repeated key the last wins.</summary>
    public static Node? Of(JsonElement json)
    {
        switch (json.ValueKind)
        {
            case JsonValueKind.Object:
                var members = new ObjectNode();
                foreach (var member in json.EnumerateObject())
                {
                    members[member.Name] = Of(member.Value);
                }

                return members;
            case JsonValueKind.Array:
                var list = new ListNode();
                foreach (var element in json.EnumerateArray())
                {
                    list.Add(Of(element));
                }

                return list;
            case JsonValueKind.Null:
                return null;
            default:
                return new ScalarNode(json);
        }
    }

    public static Node? OfString(string text) => Of(Json.Of(writer => writer.WriteStringValue(text)));

    public static Node? Parse(string json) => Of(Json.Constant(json));

    /// <summary>A copy that can be edited apart from the node. Scalars never change, so they are shared.</summary>
    public static Node? Copy(Node? node)
    {
        if (node is not ObjectNode members)
        {
            return node is ListNode list ? new ListNode(list.Select(Copy)) : node;
        }

        var copy = new ObjectNode();
        foreach (var (key, value) in members)
        {
            copy[key] = Copy(value);
        }

        return copy;
    }

    /// <summary>Keys may be in any order, and numbers are compared by their text.</summary>
    public static bool AreEqual(Node? a, Node? b) => (a, b) switch
    {
        (ObjectNode one, ObjectNode other) => one.Count == other.Count
            && one.All(member => other.ContainsKey(member.Key) && AreEqual(member.Value, other[member.Key])),
        (ListNode one, ListNode other) => one.Count == other.Count && one.Zip(other, AreEqual).All(isEqual => isEqual),
        (ScalarNode one, ScalarNode other) => one.Value.ValueKind == other.Value.ValueKind && one.ToString() == other.ToString(),
        _ => a == b,
    };

    public static void Write(Node? node, Utf8JsonWriter writer)
    {
        switch (node)
        {
            case ScalarNode scalar:
                scalar.Value.WriteTo(writer);
                break;
            case ObjectNode members:
                writer.WriteStartObject();
                for (var member = members.Head; member is not null; member = member.Next)
                {
                    writer.WritePropertyName(member.Key);
                    Write(member.Value, writer);
                }

                writer.WriteEndObject();
                break;
            case ListNode list:
                writer.WriteStartArray();
                for (var index = 0; index < list.Count; index++)
                {
                    Write(list[index], writer);
                }

                writer.WriteEndArray();
                break;
            default:
                writer.WriteNullValue();
                break;
        }
    }
}

/// <summary>A string, a number or a boolean.</summary>
internal sealed class ScalarNode(JsonElement value) : Node
{
    public JsonElement Value => value;

    /// <summary>A string without its quotes, or the text of any other value.</summary>
    public override string ToString() => value.ToString();
}

internal sealed class ListNode(IEnumerable<Node?>? initial = null) : Node, IReadOnlyList<Node?>
{
    private readonly List<Node?> elements = initial is null ? new() : new(initial);

    public int Count => elements.Count;

    public Node? this[int index]
    {
        get => elements[index];
        set => elements[index] = value;
    }

    public void Add(Node? element) => elements.Add(element);

    public IEnumerator<Node?> GetEnumerator() => elements.GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

/// <summary>An object, whose members are linked in the order in which they were added.</summary>
internal sealed class ObjectNode : Node, IReadOnlyCollection<ObjectNode.Member>
{
    /// <summary>Up to this many keys, a search is quicker than a hash table.</summary>
    private const int MaxSearched = 16;

    private Member? last;
    private Dictionary<string, Member>? byKey;

    public int Count { get; private set; }

    /// <summary>The start of a loop that allocates no enumerator.</summary>
    public Member? Head { get; private set; }

    /// <summary>A missing key reads as null.</summary>
    public Node? this[string key]
    {
        get => Find(key)?.Value;
        set => (Find(key) ?? Append(key)).Value = value;
    }

    public bool ContainsKey(string key) => Find(key) is not null;

    public bool TryAdd(string key, Node? value)
    {
        if (ContainsKey(key))
        {
            return false;
        }

        Append(key).Value = value;
        return true;
    }

    public bool Remove(string key)
    {
        for (Member? previous = null, member = Head; member is not null; (previous, member) = (member, member.Next))
        {
            if (member.Key == key)
            {
                Link(previous, member.Next);
                last = member == last ? previous : last;
                byKey?.Remove(key);
                Count--;
                return true;
            }
        }

        return false;
    }

    public void Clear() => (Head, last, byKey, Count) = (null, null, null, 0);

    public IEnumerator<Member> GetEnumerator()
    {
        for (var member = Head; member is not null; member = member.Next)
        {
            yield return member;
        }
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    private Member? Find(string key)
    {
        if (Count > MaxSearched)
        {
            return (byKey ??= this.ToDictionary(own => own.Key)).GetValueOrDefault(key);
        }

        var member = Head;
        while (member is not null && member.Key != key)
        {
            member = member.Next;
        }

        return member;
    }

    private Member Append(string key)
    {
        var member = new Member(key);
        Link(last, member);
        byKey?.Add(key, member);
        Count++;
        return last = member;
    }

    private void Link(Member? previous, Member? next)
    {
        if (previous is null)
        {
            Head = next;
        }
        else
        {
            previous.Next = next;
        }
    }

    public sealed class Member(string key)
    {
        public string Key => key;

        public Node? Value { get; set; }

        public Member? Next { get; set; }

        public void Deconstruct(out string key, out Node? value) => (key, value) = (Key, Value);
    }
}
