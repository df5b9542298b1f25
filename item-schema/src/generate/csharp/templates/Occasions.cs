using System;
using System.Collections.Generic;

namespace __Namespace__;

/// <summary>An occasion of <c>rules.toml</c>, with the values that its rules need.</summary>
public abstract class __Occasion__
{
    private __Occasion__()
    {
    }

    internal abstract global::__Namespace__.Serialization.RuleContext ForRules();

__Cases__
}

public sealed partial class ModuleList
{
    /// <summary>As <see cref="Validate()"/>, and runs the rules of that occasion too.</summary>
    /// <exception cref="global::System.ArgumentException">A value of the occasion is null, or not valid for its type.</exception>
    public Verdict Validate(__Occasion__ occasion) => Judge(before: null, isNew: false, occasion);

    /// <summary>As <see cref="ValidateChange(ModuleList)"/>, and runs the rules of that occasion too.</summary>
    /// <exception cref="global::System.ArgumentException">A value of the occasion is null, or not valid for its type.</exception>
    public Verdict ValidateChange(ModuleList before, __Occasion__ occasion)
    {
        ArgumentNullException.ThrowIfNull(before);
        return Judge(before, isNew: false, occasion);
    }

    /// <summary>As <see cref="ValidateNew()"/>, and runs the rules of that occasion too.</summary>
    /// <exception cref="global::System.ArgumentException">A value of the occasion is null, or not valid for its type.</exception>
    public Verdict ValidateNew(__Occasion__ occasion) => Judge(before: null, isNew: true, occasion);

    private Verdict Judge(ModuleList? before, bool isNew, __Occasion__ occasion)
    {
        ArgumentNullException.ThrowIfNull(occasion);
        return new(this, Serialization.Rules.Broken(this, before, isNew, occasion.ForRules()));
    }
}
