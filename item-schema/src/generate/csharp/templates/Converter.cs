namespace __Namespace__.Serialization;

using global::System;
using global::System.Diagnostics.CodeAnalysis;
using global::System.Text.Json;
using global::System.Text.Json.Serialization;

/// <summary>
/// Gives <see cref="JsonSerializer"/> the contract's form of one value: strict, and without a version.
/// </summary>
/// <remarks>It is public so that a <see cref="JsonSerializerContext"/> in another assembly can use it.</remarks>
/// <typeparam name="T">A generated type.</typeparam>
public sealed class Converter<T> : JsonConverter<T>
{
    private readonly Shape shape;

    /// <summary>Makes the converter. <see cref="JsonSerializer"/> calls this.</summary>
    public Converter()
        : this(typeof(T))
    {
    }

    // A variant with data is a type nested in its enum, and uses the enum's shape.
    internal Converter(Type type) => shape = type == typeof(Tag) ? Texts.Tag : Shape.Of(type.DeclaringType ?? type);

    /// <inheritdoc/>
    public override T Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options)
    {
        using var document = JsonDocument.ParseValue(ref reader);
        return Read(document.RootElement, new(ReadMode.Strict));
    }

    /// <inheritdoc/>
    public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options)
    {
        var walk = new Walk(ReadMode.Open);
        var utf8 = Json.Write(draft => shape.Write(value, draft, walk));
        ThrowIfFailed(walk);
        using var document = JsonDocument.Parse(utf8, new() { MaxDepth = ModuleList.MaxDepth });
        Read(document.RootElement, walk);
        document.WriteTo(writer);
    }

    /// <inheritdoc/>
    public override T ReadAsPropertyName(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options)
    {
        var key = reader.GetString()!;
        return shape.Parse(key, new(ReadMode.Strict)) is T typed ? typed : throw BadKey(key);
    }

    /// <inheritdoc/>
    public override void WriteAsPropertyName(Utf8JsonWriter writer, [DisallowNull] T value, JsonSerializerOptions options) =>
        writer.WritePropertyName(
            shape.Format(value) is { } key && shape.Parse(key, new(ReadMode.Strict)) is T ? key : throw BadKey($"{value}"));

    private JsonException BadKey(string key) =>
        new($"{typeof(T).Name}: expected a key that is {shape.Expected}, found {Json.Quote(key)}");

    private static void ThrowIfFailed(Walk walk)
    {
        if (walk.HasFailed)
        {
            throw ListWriter.Refusal(typeof(T).Name, walk.Problem);
        }
    }

    private T Read(JsonElement json, Walk walk)
    {
        var value = Json.CheckStrings(json, walk, allowsNul: true) ? shape.Read(json, walk) : null;
        ThrowIfFailed(walk);
        return value is T typed ? typed : throw new JsonException($"{typeof(T).Name}: found another case of the enum");
    }
}
