namespace __Namespace__.Serialization;

using global::System;
using global::System.Text.Json;
using global::System.Text.Json.Serialization;

/// <summary>
/// Gives <see cref="JsonSerializer"/> the contract's form of one value: strict, and without a version.
/// </summary>
internal sealed class Converter<T> : JsonConverter<T>
{
    // The case of an enum with data has the shape of the enum, in which it is nested.
    private readonly Shape shape = typeof(T) == typeof(Tag)
        ? Shape.Tag
        : Shape.Of(typeof(T).DeclaringType ?? typeof(T));

    public override T Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options)
    {
        using var document = JsonDocument.ParseValue(ref reader);
        return Read(document.RootElement, new(ReadMode.Strict));
    }

    public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options)
    {
        var walk = new Walk(ReadMode.Open);
        var utf8 = Json.Write(draft => shape.Write(value, draft, walk));
        ThrowIfFailed(walk);
        using var document = JsonDocument.Parse(utf8, new() { MaxDepth = ModuleList.MaxDepth });
        Read(document.RootElement, walk);
        document.WriteTo(writer);
    }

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
