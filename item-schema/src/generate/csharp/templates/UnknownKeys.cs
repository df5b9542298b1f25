namespace __Namespace__.Serialization;

using global::System.Collections.Generic;
using global::System.Linq;

/// <summary>Carries the keys that the contract does not know from a module as it was read to the one that is written.</summary>
internal sealed class UnknownKeys
{
    /// <summary>
    /// For each key and value, how many more times the module had it when it was read than it has now.
    /// </summary>
    private readonly Dictionary<string, int> lost = [];

    /// <summary>
    /// Copies the unknown keys of <paramref name="from"/> that <paramref name="to"/> does not already have on its
    /// objects.
    /// </summary>
    public static void Carry(Shape shape, ObjectNode from, ObjectNode to)
    {
        var keys = new UnknownKeys();
        keys.Count(shape, from, 1);
        keys.Count(shape, to, -1);
        if (keys.lost.Values.Any(times => times > 0))
        {
            keys.Copy(shape, from, to);
        }
    }

    private static string Identity(string key, Node? value) => Json.Identity(key) + Json.Identity(Json.Of(value));

    private void Count(Shape given, Node? json, int change)
    {
        var shape = given.Resolve(json);
        foreach (var (key, own, value) in Tree.Children(shape, json))
        {
            if (own is not null)
            {
                Count(own, value, change);
            }
            else if (shape.Form == Form.Record)
            {
                var identity = Identity(key, value);
                lost[identity] = lost.GetValueOrDefault(identity) + change;
            }
        }
    }

    private void Copy(Shape? given, Node? from, Node? to)
    {
        // The keys of one variant mean nothing in another.
        if (given?.Resolve(from) is not { Form: not Form.Leaf } shape || given.Resolve(to) != shape)
        {
            return;
        }

        if (from is ListNode old && to is ListNode now)
        {
            var places = shape.Form == Form.Tuple || old.Count == 0 ? null : Pairing.Pair(shape.Child(0)!, old, now);
            for (var index = 0; index < old.Count; index++)
            {
                Copy(shape.Child(index), old[index], (places is null ? index : places[index]) is { } place ? now[place] : null);
            }
        }
        else if (from is ObjectNode && to is ObjectNode target)
        {
            string Name(string key) => shape.KeyShape is { } keys ? keys.Identity(keys.Parse(key, new(ReadMode.Open))) : key;
            var members = target.ToDictionary(member => Name(member.Key), member => member.Value);
            foreach (var (key, own, value) in Tree.Children(shape, from))
            {
                if (own is not null)
                {
                    Copy(own, value, members.GetValueOrDefault(Name(key)));
                }
                else if (lost.GetValueOrDefault(Identity(key, value)) > 0 && !members.Keys.Any(other => Spelling.Same(other, key)))
                {
                    target[key] = Node.Copy(value);
                    lost[Identity(key, value)]--;
                }
            }
        }
    }
}
