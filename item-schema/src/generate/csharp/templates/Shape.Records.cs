namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Runtime.CompilerServices;
using global::System.Text;
using global::System.Text.Json;
using global::System.Text.RegularExpressions;

internal abstract partial class Shape
{
    /// <summary>An object. Both functions take the values in the order of the fields.</summary>
    public static RecordShape Record<T>(Field[] fields, Func<object?[], T> construct, Func<T, object?[]> deconstruct)
        where T : ItemData => new(fields, construct, value => deconstruct((T)value));

    /// <summary>An object of an older version.</summary>
    public static RecordShape Record(Field[] fields) => Record(fields, values => new Untyped(values), data => data.Values);

    private sealed record Untyped(object?[] Values) : ItemData;
}

/// <summary>A key of an object. It is required unless it has a default, or is omitted when its value is null.</summary>
internal sealed class Field(string key, Shape shape, string? defaultJson = null, bool isOmitted = false)
{
    // A time that is finer than a tick has eight places or more. Other defaults are read only when needed.
    private readonly bool mayHaveFinerDefault = defaultJson is not null && Regex.IsMatch(defaultJson, "[.,][0-9]{8}");

    public bool IsOmitted => isOmitted;

    public string Key => key;

    public byte[] Utf8Key { get; } = Encoding.UTF8.GetBytes(key);

    public Shape Shape => shape;

    public bool HasFinerDefault => mayHaveFinerDefault && Default!.Value.Times is not null;

    /// <summary>The value of a missing key, with the digits of its times that are too fine for .NET's ticks.</summary>
    public Lazy<(object? Value, Remainders? Times)>? Default { get; } = defaultJson is null ? null : new(() =>
    {
        var walk = new Walk(ReadMode.Lenient);
        var value = shape.Read(Json.Constant(defaultJson), walk);
        return walk.HasFailed
            ? throw new InvalidOperationException($"The contract's default for {key} does not fit: {walk.Problem}")
            : (value, walk.Times is { AreNeeded: true } ? walk.Times : null);
    });
}

/// <summary>An object with known keys.</summary>
internal sealed class RecordShape(Field[] fields, Func<object?[], object> construct, Func<object, object?[]> deconstruct)
    : Shape
{
    private readonly string[] keys = Array.ConvertAll(fields, field => field.Key);

    public override string Expected => "an object";

    public override Form Form => Form.Record;

    public IEnumerable<string> FieldKeys => keys;

    public bool HasFields => fields.Length > 0;

    public override Shape? Child(string key) => Array.IndexOf(keys, key) is >= 0 and var index ? fields[index].Shape : null;

    public override object? Read(JsonElement json, Walk walk) => Read(json, walk, hasVersion: false);

    /// <summary>
    /// Reads the object. With <paramref name="hasVersion"/> it is an entry's data, whose version the caller has
    /// checked.
    /// </summary>
    public object? Read(JsonElement json, Walk walk, bool hasVersion)
    {
        if (json.ValueKind != JsonValueKind.Object)
        {
            return walk.Fail(Expected, json);
        }

        // No value is validated before all keys are seen, since of a repeated key only the last counts.
        var few = default(FewElements);
        Span<JsonElement> found = fields.Length <= FewElements.Length ? few : new JsonElement[fields.Length];
        string?[]? spellings = null;
        List<KeyValuePair<string, string>>? unknown = null;
        var next = 0;
        foreach (var member in json.EnumerateObject())
        {
            if (hasVersion && member.NameEquals(Keys.Utf8Version))
            {
                continue;
            }

            var index = IndexOf(member, next);
            var name = index < 0 ? member.Name : fields[index].Key;
            if (index < 0 && walk.IsLenient)
            {
                index = IndexOfAnySpelling(name);
            }

            if (index < 0 && hasVersion && walk.IsLenient && Spelling.Same(name, Keys.Version))
            {
                walk.MetOtherSpelling = true;
            }
            else if (index < 0)
            {
                if (!Admit(name, walk, hasVersion))
                {
                    return null;
                }

                (unknown ??= []).Add(new(name, member.Value.GetRawText()));
            }
            else if (found[index].ValueKind != JsonValueKind.Undefined && (spellings?[index] ?? keys[index]) is var first && first != name)
            {
                return walk.Ambiguous(first, name) ?? walk.Under(keys[index]);
            }
            else
            {
                if (name != keys[index])
                {
                    (spellings ??= new string?[fields.Length])[index] = name;
                }

                (found[index], next) = (member.Value, index + 1);
            }
        }

        var (values, outer) = (new object?[fields.Length], walk.Times);
        Remainders?[]? remainders = null;
        for (var index = 0; index < fields.Length; index++)
        {
            var field = fields[index];
            walk.Times = null;
            values[index] = found[index].ValueKind != JsonValueKind.Undefined ? field.Shape.Read(found[index], walk)
                : field.Default is { } fallback ? fallback.Value.Value
                : field.IsOmitted ? null
                : walk.Fail(field.Shape.Expected, found[index]);
            if (walk.HasFailed)
            {
                return walk.Under(field.Key);
            }

            // Records remainders even for whole ticks if the default has finer ones. Otherwise writing would add the
            // default's digits.
            if (walk.Times is { } times && (times.AreNeeded || field.HasFinerDefault))
            {
                (remainders ??= new Remainders?[fields.Length])[index] = walk.Times;
            }
        }

        walk.Times = outer;
        walk.UnknownKeyCount += unknown?.Count ?? 0;
        var data = (ItemData)construct(values);
        (data.UnknownKeys, data.FinerThanTicks) = (unknown, remainders);
        return data;
    }

    public override string Identity(object? value) =>
        Json.Ordered(fields.Zip(deconstruct(value!), (field, member) =>
            member is null && field.IsOmitted ? "" : field.Shape.Identity(member)));

    /// <summary>Writes the object. With a <paramref name="version"/> it is an entry's data.</summary>
    public void Write(object value, Utf8JsonWriter writer, Walk walk, int? version)
    {
        writer.WriteStartObject();
        if (version is { } number)
        {
            writer.WriteNumber(Keys.Version, number);
        }

        var (data, members, outer) = ((ItemData)value, deconstruct(value), walk.Times);
        for (var index = 0; index < fields.Length; index++)
        {
            var (field, member) = (fields[index], members[index]);
            if (member is null && field.IsOmitted)
            {
                continue;
            }

            walk.Times = (data.FinerThanTicks?[index] ?? (field.HasFinerDefault ? field.Default!.Value.Times : null))?.Copy();
            writer.WritePropertyName(field.Utf8Key);
            field.Shape.Write(member, writer, walk);
            if (walk.HasFailed)
            {
                walk.Under(field.Key);
                return;
            }
        }

        walk.Times = outer;
        walk.UnknownKeyCount += data.UnknownKeys?.Count ?? 0;
        Json.WriteRaw(writer, walk.DropsUnknownKeys ? null : data.UnknownKeys);
        writer.WriteEndObject();
    }

    protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk) =>
        Write(value, writer, walk, version: null);

    protected override object RuleValueOf(object value)
    {
        var members = deconstruct(value);
        for (var index = 0; index < members.Length; index++)
        {
            members[index] = fields[index].Shape.ForRules(members[index]);
        }

        return new RuleValue.Members(keys, members);
    }

    /// <summary>
    /// Finds a member's field. Keys mostly come in order, so the search starts where the last one ended.
    /// </summary>
    private int IndexOf(JsonProperty member, int start)
    {
        for (var step = start; step < start + fields.Length; step++)
        {
            var index = step < fields.Length ? step : step - fields.Length;
            if (member.NameEquals(fields[index].Utf8Key))
            {
                return index;
            }
        }

        return -1;
    }

    private int IndexOfAnySpelling(string key) => Array.FindIndex(fields, field => Spelling.Same(key, field.Key));

    /// <summary>Whether an unknown key may stay.</summary>
    private bool Admit(string key, Walk walk, bool hasVersion)
    {
        var meant = IndexOfAnySpelling(key) is >= 0 and var index ? fields[index].Key
            : hasVersion && Spelling.Same(key, Keys.Version) ? Keys.Version
            : null;
        if (walk.IsOpen)
        {
            walk.MetOtherSpelling |= meant is not null;
            return true;
        }

        walk.Fail(meant is null ? "no such key" : $"the key {Json.Quote(meant)}", Json.Quote(key));
        walk.Under(meant ?? key);
        return false;
    }

    /// <summary>Room on the stack for the values of a small object.</summary>
    [InlineArray(Length)]
    private struct FewElements
    {
        public const int Length = 8;

        private JsonElement first;
    }
}
