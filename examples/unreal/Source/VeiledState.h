#pragma once

#include "CoreMinimal.h"
#include "ItemInstanceStateModule.h"
#include "RolledModifier.h"
#include "VeiledState.generated.h"

/** Modifiers that the player has yet to choose from. */
USTRUCT(BlueprintType)
struct REMNANT_API FVeiledState : public FItemInstanceStateModule
{
	GENERATED_BODY()

	UPROPERTY() TArray<FRolledModifier> VeiledMods;
	UPROPERTY() bool bUnveiled = false; // Whether the player has seen them.
};
