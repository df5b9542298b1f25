namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text.Json;

/// <summary>Runs the rules of <c>rules.toml</c>.</summary>
internal static class Rules
{
    private static readonly Rule[] All = Array.ConvertAll(Contract.Rules(), row => new Rule(Json.Constant(row)));

    private static readonly (ModuleType Type, bool IsOld)[] Named =
        Array.ConvertAll(Contract.RuleModules(), named => (ModuleType.Named(named.Name)!, named.IsOld));

    public static IReadOnlyList<ModuleList.Violation> Broken(ModuleList list, ModuleList? before)
    {
        var modules = new object?[Named.Length];
        for (var index = 0; index < modules.Length; index++)
        {
            var (type, isOld) = Named[index];
            modules[index] = (isOld ? before : list)?.Giving(type.Name) switch
            {
                null => null,
                { IsRead: true } entry => type.ShapeAt(type.Newest)!.ForRules(entry.Module),
                _ => RuleValue.Error,
            };
        }

        List<ModuleList.Violation>? broken = null;
        foreach (var rule in All)
        {
            if ((before is not null || !rule.IsAboutChange) && rule.IsBrokenBy(modules))
            {
                (broken ??= []).Add(rule.Violation);
            }
        }

        return (IReadOnlyList<ModuleList.Violation>?)broken ?? [];
    }

    private sealed class Rule(JsonElement row)
    {
        private readonly int[] needs = Indices(row, "needs");
        private readonly int[] names = Indices(row, "names");
        private readonly RuleExpression check = new(row.GetProperty("check"));

        public ModuleList.Violation Violation { get; } =
            new(row.GetProperty("name").GetString()!, row.GetProperty("message").GetString()!);

        public bool IsAboutChange { get; } = row.GetProperty("isAboutChange").GetBoolean();

        /// <summary>A module is null if the item lacks it, and an error if its entry was not read.</summary>
        public bool IsBrokenBy(object?[] modules)
        {
            foreach (var index in needs)
            {
                if (modules[index] is null)
                {
                    return false;
                }
            }

            foreach (var index in names)
            {
                if (modules[index] == RuleValue.Error)
                {
                    return true;
                }
            }

            return check.Evaluate(new(modules, [], 1)) != RuleValue.True;
        }

        private static int[] Indices(JsonElement row, string key) =>
            [.. row.GetProperty(key).EnumerateArray().Select(index => index.GetInt32())];
    }
}
