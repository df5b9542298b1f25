#pragma once

#include "CoreMinimal.h"
#include "GameplayTagContainer.h"
#include "ItemInstanceStateModule.h"
#include "RolledModifier.h"
#include "CorruptedState.generated.h"

/** What a corrupting craft did to an item. */
USTRUCT(BlueprintType)
struct REMNANT_API FCorruptedState : public FItemInstanceStateModule
{
	GENERATED_BODY()

	UPROPERTY() bool bCorrupted = false;
	UPROPERTY() FGameplayTag CorruptionType; // The kind of corruption.
	UPROPERTY() FRolledModifier CorruptedMod; // The modifier that it left.
};
