namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Concurrent;
using global::System.Linq;
using global::System.Text.Json.Nodes;

/// <summary>The functions that a program has given the hooks of migrations.</summary>
internal static class Hooks
{
    private static readonly ConcurrentDictionary<(string Module, string Name), Action<JsonObject>> Registered = new();

    public static void Register(ModuleType type, string name, Action<JsonObject> function)
    {
        ArgumentNullException.ThrowIfNull(function);
        if (!type.HookNames.Contains(name))
        {
            throw new ArgumentException($"{type.Name} has no hook {name}. It has: {string.Join(", ", type.HookNames.DefaultIfEmpty("none"))}.", nameof(name));
        }

        if (!Registered.TryAdd((type.Name, name), function))
        {
            throw new ArgumentException($"The hook {name} of {type.Name} has a function already.", nameof(name));
        }
    }

    /// <summary>Runs a hook on a module's data. If it cannot, it returns the reason.</summary>
    public static string? Run(string module, string name, ObjectNode data)
    {
        if (!Registered.TryGetValue((module, name), out var function))
        {
            return $"only the game can run {Json.Quote(name)}, unless {nameof(ModuleList.RegisterHook)} gives it a function";
        }

        try
        {
            var edited = JsonObject.Create(Json.Of(data))!;
            function(edited);
            var result = Json.Of(writer => edited.WriteTo(writer));
            data.Clear();
            foreach (var member in result.EnumerateObject())
            {
                data[member.Name] = Node.Of(member.Value);
            }

            return null;
        }
        catch (Exception error) when (error is not OutOfMemoryException)
        {
            return $"{Json.Quote(name)} has failed: {error.Message}";
        }
    }
}
