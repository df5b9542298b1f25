namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections;
using global::System.Linq;

/// <summary>An occasion, and the values that the caller gives for it as rules see them.</summary>
internal sealed class RuleContext(string occasion, (string Key, Shape Shape, object? Value)[] given)
{
    public string Occasion { get; } = occasion;

    public RuleValue.Members Values { get; } = new(
        Array.ConvertAll(given, own => own.Key),
        Array.ConvertAll(given, own => own.Value is IEnumerable list and not string
            ? list.Cast<object?>().Select(element => Checked(occasion, own.Key, own.Shape, element)).ToArray()
            : Checked(occasion, own.Key, own.Shape, own.Value)));

    /// <summary>Writes a value and reads it back, which holds it to its shape as a module's would be.</summary>
    private static object? Checked(string occasion, string key, Shape shape, object? value)
    {
        var walk = new Walk(ReadMode.Strict);
        var json = Json.Write(writer => shape.Write(value, writer, walk));
        if (!walk.HasFailed)
        {
            shape.Read(Json.Constant(global::System.Text.Encoding.UTF8.GetString(json.Span)), walk);
        }

        return walk.HasFailed ? throw new ArgumentException($"{key}: {walk.Problem.Message}, on {occasion}", nameof(occasion)) : shape.ForRules(value);
    }
}
