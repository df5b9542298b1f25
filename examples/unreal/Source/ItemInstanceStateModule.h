#pragma once

#include "CoreMinimal.h"
#include "ItemInstanceStateModule.generated.h"

/** The base of all that an item remembers. */
USTRUCT(BlueprintType)
struct REMNANT_API FItemInstanceStateModule
{
	GENERATED_BODY()

	virtual ~FItemInstanceStateModule() = default;

	/** A module whose layout changes raises this in its constructor. */
	UPROPERTY()
	int32 SchemaVersion = 1;
};
