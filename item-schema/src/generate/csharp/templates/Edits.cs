namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text;
using global::System.Text.Json;

/// <summary>
/// Applies the difference between two values to a third. All three are valid and canonical, and have every key.
/// </summary>
/// <param name="walk">Fails if the edits cannot be applied.</param>
/// <param name="hasHidden">
/// Whether the third has what the client cannot see. If not, someone else may have changed it, and both cannot change one value.
/// </param>
internal sealed class Edits(Walk walk, bool hasHidden)
{
    /// <summary>Stands for a key that is missing, since null is a value.</summary>
    public static readonly Node Missing = Node.Parse("0")!;

    /// <summary>Whether two values load as equal.</summary>
    public static bool IsSame(Shape shape, Node? a, Node? b)
    {
        string Identity(Node? json) => shape.Identity(shape.Read(Json.Of(json), new(ReadMode.Open | ReadMode.Lenient)));
        return a == Missing || b == Missing ? a == b : Node.AreEqual(a, b) || Identity(a) == Identity(b);
    }

    /// <summary>
    /// Whether two canonical texts differ only in scalars that lie in no list and load as different. Applying such edits to
    /// the first gives the second.
    /// </summary>
    public static bool AreOfPlainValues(string before, string after)
    {
        var options = new JsonReaderOptions { MaxDepth = ModuleList.MaxDepth };
        Utf8JsonReader old = new(Encoding.UTF8.GetBytes(before), options), now = new(Encoding.UTF8.GetBytes(after), options);
        for (var lists = 0; old.Read() && now.Read();)
        {
            lists += old.TokenType == JsonTokenType.StartArray ? 1 : old.TokenType == JsonTokenType.EndArray ? -1 : 0;
            if (old.TokenType == now.TokenType && old.ValueSpan.SequenceEqual(now.ValueSpan))
            {
                continue;
            }

            var isPlain = lists == 0 && (old.TokenType, now.TokenType) switch
            {
                (JsonTokenType.True, JsonTokenType.False) or (JsonTokenType.False, JsonTokenType.True) => true,
                (JsonTokenType.Number, JsonTokenType.Number) => old.TryGetDouble(out var a) && now.TryGetDouble(out var b) && a != b,
                (JsonTokenType.String, JsonTokenType.String) => !Spelling.Same(old.GetString(), now.GetString()!),
                _ => false,
            };
            if (!isPlain)
            {
                return false;
            }
        }

        return true;
    }

    /// <summary>
    /// <paramref name="own"/> with the edits that turn <paramref name="before"/> into <paramref name="after"/>. It may be edited in place.
    /// </summary>
    public Node? Apply(Shape given, Node? before, Node? after, Node? own)
    {
        if (before == Missing || after == Missing ? before == after : Node.AreEqual(before, after))
        {
            return own;
        }

        var shape = given.Resolve(own);
        var isAlike = shape == given.Resolve(before) && shape == given.Resolve(after);
        if (isAlike && (before, after, own) is (ObjectNode old, ObjectNode now, ObjectNode members)
            && (shape.Form is Form.Record or Form.Map || (shape.Form == Form.Enum && old.ContainsKey(members.First().Key) && now.ContainsKey(members.First().Key))))
        {
            return ApplyToMembers(shape, old, now, members);
        }

        if (IsSame(given, before, after))
        {
            return own;
        }

        if (isAlike && (before, after, own) is (ListNode first, ListNode second, ListNode list) && shape.Form != Form.Leaf
            && (shape.Form == Form.Tuple || (hasHidden && !Node.AreEqual(own, before))))
        {
            var sources = shape.Form == Form.Tuple ? [.. list.Select((_, index) => (int?)index)] : Sources(shape, first, second, list);
            return sources is null
                ? walk.Refuse("unmatched", "an element has values that this build cannot see, and the edit does not tell which element it is now")
                : ApplyToElements(shape, sources, first, second, list);
        }

        return !hasHidden && !IsSame(given, own, before) && !IsSame(given, own, after)
                ? walk.Refuse("conflict", "it has been changed since the client was sent it")
            : hasHidden && IsNothing(before) && !IsNothing(own)
                ? walk.Refuse("hidden", "it would overwrite a value that this build cannot see")
            : Node.Copy(after);
    }

    private static bool IsNothing(Node? json) => json is null || json == Missing;

    /// <summary>
    /// For each element of <paramref name="after"/>, the index of the one with hidden values that it was. Null if that is in doubt.
    /// </summary>
    private static int?[]? Sources(Shape shape, ListNode before, ListNode after, ListNode own)
    {
        if (own.Count != before.Count)
        {
            return null;
        }

        var (element, hides) = (shape.Child(0)!, own.Select((value, index) => !Node.AreEqual(value, before[index])).ToArray());
        int?[] Of(int?[] places)
        {
            var sources = new int?[after.Count];
            for (var index = 0; index < places.Length; index++)
            {
                if (hides[index] && places[index] is { } place)
                {
                    sources[place] = index;
                }
            }

            return sources;
        }

        if (shape.Form == Form.Set)
        {
            string Identity(Node? json) => element.Identity(element.Read(Json.Of(json), new(ReadMode.Open)));
            var now = after.Select((value, index) => (Identity(value), index)).ToDictionary(one => one.Item1, one => (int?)one.index);
            var places = before.Select(value => now.GetValueOrDefault(Identity(value))).ToArray();
            var hasNew = places.OfType<int>().Count() < after.Count;
            return hasNew && places.Where((place, index) => place is null && hides[index]).Any() ? null : Of(places);
        }

        var all = Array.ConvertAll(Pairing.Plausible(element, before, after), Of);
        bool Agree(int? a, int? b) => a == b || (a is { } one && b is { } other && Node.AreEqual(own[one], own[other]));
        return all.All(rival => rival.Zip(all[0], Agree).All(agrees => agrees)) ? all[0] : null;
    }

    private ListNode? ApplyToElements(Shape shape, int?[] sources, ListNode before, ListNode after, ListNode own)
    {
        var edited = new ListNode();
        for (var place = 0; place < sources.Length; place++)
        {
            edited.Add(sources[place] is { } index ? Apply(shape.Child(place)!, before[index], after[place], Node.Copy(own[index])) : Node.Copy(after[place]));
            if (walk.HasFailed)
            {
                return (ListNode?)walk.Under(place);
            }
        }

        return edited;
    }

    private ObjectNode? ApplyToMembers(Shape shape, ObjectNode before, ObjectNode after, ObjectNode own)
    {
        string Identity(string key) => shape.KeyShape is { } keys ? keys.Identity(keys.Parse(key, new(ReadMode.Open))) : key;
        var (old, now, mine) = (ByKey(before), ByKey(after), ByKey(own));
        Dictionary<string, ObjectNode.Member> ByKey(ObjectNode members) => members.ToDictionary(member => Identity(member.Key));
        foreach (var identity in mine.Keys.Union(now.Keys).Union(old.Keys))
        {
            Node? In(Dictionary<string, ObjectNode.Member> members) => members.TryGetValue(identity, out var member) ? member.Value : Missing;
            var key = (mine.ContainsKey(identity) ? mine : now.ContainsKey(identity) ? now : old)[identity].Key;
            var edited = shape.Child(key) is { } child ? Apply(child, In(old), In(now), In(mine)) : In(mine);
            if (walk.HasFailed)
            {
                return (ObjectNode?)walk.Under(key);
            }

            if (edited == Missing)
            {
                own.Remove(key);
            }
            else if (edited != In(mine))
            {
                own[key] = edited;
            }
        }

        return own;
    }
}
